// What an `investigate` job does: from a suspicion to its culprits, each with its evidence.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "perfd/driver/bisect.hpp"
#include "perfd/driver/trial.hpp"
#include "perfd/model/job.hpp"

namespace perfd {

/// Builds and plays commits. Each function throws if one of them does not build or run.
class Examiner {
 public:
  virtual ~Examiner() = default;

  /// Plays the whole suite, by the budgets that the commits of `rules` have.
  virtual Trial compare(const Span& step, const Span& rules) = 0;
  /// The same, by the head's limits on creep. Only these checks need a verdict.
  virtual Trial compare_for_creep(const Span& span, std::span<const CheckKey> checks) = 0;
  /// Plays only what these checks of an earlier comparison need.
  virtual std::vector<Change> compare_narrowly(const Span& step,
                                               std::span<const Change> checks) = 0;
  /// How much worse the step makes one of them, whatever its budget says.
  virtual double weigh(const Span& step, const Change& check) = 0;
  virtual void play(const std::string& commit) = 0;
};

struct Culprit {
  /// For creep, the base of its `step` is where that began.
  Share share;
  /// Absent if it is the comparison of the whole span, or there can be none.
  std::optional<Trial> evidence;
};

struct Investigation {
  Answer answer = Answer::none;
  std::optional<Trial> whole;
  /// Oldest first.
  std::vector<Culprit> culprits;
};

/// Throws if the span's base does not build or run, or its head when that is not the question.
Investigation investigate(const Inquiry& inquiry, const CommitGraph& graph, Examiner& examiner);

}  // namespace perfd
