// Commits that each keep to a budget can break it together. So the newest result is also held
// against the best one since the last state that somebody accepted.
#pragma once

#include <optional>
#include <string>

#include "perfd/history/check_line.hpp"

namespace perfd {

/// Creep up to the newest result that the history cannot rule out.
struct CreepSuspicion {
  std::string base;
  Position base_at = 0;
  Showing showing = Showing::unclear;
  Inquiry inquiry;
  /// Where the step that seems to have added most has skipped commits: one to measure first.
  const UnmeasuredCommit* to_measure = nullptr;
};

/// `record` has a result.
std::optional<CreepSuspicion> find_creep(const BranchRecord& record);

}  // namespace perfd
