// What has changed one case's mean frame time, however far inside the budget. docs/method.md has
// the method.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "perfd/history/points.hpp"
#include "perfd/model/comparison.hpp"

namespace perfd {

/// A commit of the stretch that a ledger covers.
struct LedgerCommit {
  /// Equal for commits with the same files.
  std::string_view tree;
  /// Of its mean frame time, if it has a result.
  std::optional<Point> frame_ms;
  /// The place of the commit that this result took turns with, if that is in the stretch.
  std::optional<std::size_t> anchor;
  /// Against the commit before it, if a bisection has ended here.
  const Change* bisected = nullptr;
};

/// What some commits added to the frame, or took from it.
struct LedgerEntry {
  /// The places of the commits that may have done it, oldest first. There is at least one.
  std::vector<std::size_t> suspects;
  /// Whether they did it little by little. If not, one of them may have done it all.
  bool gradual = false;
  double delta_ms = 0;
  /// They add up to `delta_ms`.
  std::vector<Cause> scopes;
};

struct Ledger {
  double start_ms = 0, total_ms = 0;
  /// Whether those come from a comparison of the two ends.
  bool direct = false;
  /// Oldest first. With `unattributed_ms`, they add up to `total_ms`.
  std::vector<LedgerEntry> entries;
  double unattributed_ms = 0;
  /// They add up to `total_ms`.
  std::vector<Cause> scopes;
};

/// `commits` follow one another, oldest first, and at least one has a result. Each of `scopes` has
/// a mean time for each result. `direct` compares the first commit with the last result.
Ledger make_ledger(std::span<const LedgerCommit> commits, const std::map<std::string, Line>& scopes,
                   const Change* direct = nullptr);

}  // namespace perfd
