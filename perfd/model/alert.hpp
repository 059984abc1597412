#pragma once

#include <string>
#include <vector>

#include "perfd/model/commit.hpp"
#include "perfd/model/comparison.hpp"
#include "perfd/model/id.hpp"

namespace perfd {

enum class AlertState { open, acknowledged, accepted, false_alarm, resolved };
constexpr auto spellings_of(AlertState) {
  return std::array{"open", "acknowledged", "accepted", "false", "resolved"};
}

/// A confirmed regression. A culprit has one on each class of machine, however many cases it moved.
struct Alert {
  Id id = 0;
  std::string project, branch, machine_class;
  Commit culprit;
  /// The culprit, and then any commits before it that could not be told from it.
  std::vector<std::string> suspects;
  /// The culprit, or the merge that brought it to the branch.
  std::string landed_in;
  /// The commit that it was compared with, in `comparison`.
  std::string good;
  Id comparison = 0;
  std::string summary;
  /// The checks that failed there.
  std::vector<Change> changes;
  Timestamp created_at = 0, updated_at = 0;
  AlertState state = AlertState::open;
  std::string triaged_by, note, fixed_by;
  /// No followed branch has the culprit any more.
  bool orphaned = false;

  bool awaits_fix() const { return state == AlertState::open || state == AlertState::acknowledged; }
};

}  // namespace perfd
