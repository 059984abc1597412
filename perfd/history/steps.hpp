// The gate would have judged each commit against the one before. This finds the steps of a history
// that nothing has judged yet.
#pragma once

#include <cstddef>
#include <set>
#include <vector>

#include "perfd/history/check_line.hpp"

namespace perfd {

/// Two results, by index, that only a direct comparison can judge.
struct OpenSpan {
  std::size_t base = 0, head = 0;
  Showing showing = Showing::unclear;
  /// Those that the history does not clear. Empty if there are some that it cannot see at all.
  std::set<CheckKey> checks;
};

struct StepReview {
  /// Oldest first.
  std::vector<OpenSpan> open;
  /// Where the next review may start.
  Position settled = nowhere;
};

/// `record` has a result.
StepReview review_steps(const BranchRecord& record);

}  // namespace perfd
