// Finds the commits behind a change. Each is judged against its own parent, so that it answers for
// its own step alone, and the search goes on until the rest of the span holds nothing.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "perfd/driver/commit_graph.hpp"
#include "perfd/model/comparison.hpp"

namespace perfd {

/// What one commit did.
struct Share {
  /// The commit, and then any before it that could not be judged.
  std::vector<std::string> suspects;
  /// The two that `changes` compare. If it timed out, the head is the next commit that did not.
  Span step;
  std::vector<Change> changes;
  /// Why it gave no result, if its parent did.
  std::string failure;
  /// A bisection takes none; its caller may.
  std::optional<Profile> profile;

  bool breaks_a_budget() const { return !failure.empty() || worst_of(changes) == Verdict::fail; }
};

struct Bisection {
  /// Oldest first.
  std::vector<Share> shares;
  /// Whether every other part of the span was shown to be within budget.
  bool is_complete = true;
};

/// Gives the budgets' changes. Throws TimedOut, or another Error, if either commit gives none.
using CompareCommits = std::function<std::vector<Change>(const Span&)>;

struct BisectOptions {
  /// Of the whole span, if it has been compared.
  std::optional<std::vector<Change>> whole;
  /// A commit that breaks no budget has a share if it adds this much of the whole.
  std::optional<double> least_share;
  /// Whether a loss that reached the trunk counts even if a later commit takes it back.
  bool keeps_undone = false;
};

/// The graph's base builds and runs.
Bisection bisect(const CommitGraph& graph, const CompareCommits& compare,
                 const BisectOptions& options = {});

/// Says why a commit is bad, or nothing if it is not.
using FaultOf = std::function<std::string(const std::string& commit)>;

/// For a fault that needs no comparison. The graph's base lacks it, and its head has it.
Share first_with_fault(const CommitGraph& graph, const FaultOf& fault_of);

/// Whether a check has broken its budget, or is undecided and looks as if it may have.
bool looks_guilty(const Change& change);

}  // namespace perfd
