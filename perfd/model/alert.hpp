#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "perfd/model/commit.hpp"
#include "perfd/model/comparison.hpp"
#include "perfd/model/id.hpp"

namespace perfd {

enum class AlertKind {
  /// One commit broke a budget.
  regression,
  /// Several did, together. The culprit added most.
  creep,
  /// The game no longer builds, runs or answers in time.
  broken
};
constexpr auto spellings_of(AlertKind) {
  return std::array{"regression", "creep", "broken"};
}

enum class AlertState { open, acknowledged, accepted, false_alarm, resolved };
constexpr auto spellings_of(AlertState) {
  return std::array{"open", "acknowledged", "accepted", "false", "resolved"};
}

/// Somebody, or perfd itself, set an alert's state or added a note.
struct AlertEvent {
  AlertState state = AlertState::open;
  /// A token's name, or empty for perfd.
  std::string by;
  std::string note;
  Timestamp at = 0;
};

/// A confirmed fault. A cause has one on each class of machine, however many cases it moved.
struct Alert {
  Id id = 0;
  AlertKind kind = AlertKind::regression;
  std::string project, branch, machine_class;
  Commit culprit;
  /// Git's patch id of the culprit, which survives a rebase. Empty if it has none.
  std::string patch;
  /// The culprit, and then any commits before it that could not be told from it.
  std::vector<std::string> suspects;
  /// The culprit, or the merge that brought it to the branch.
  std::string landed_in;
  /// The commit that it was compared with, in `comparison`. A broken commit has no comparison.
  std::string good;
  Id comparison = 0;
  std::string summary;
  /// The checks that failed there.
  std::vector<Change> changes;
  /// For creep: the commit up to which it has been confirmed, or somebody has accepted it.
  std::string crept_to;
  Timestamp created_at = 0, updated_at = 0;
  AlertState state = AlertState::open;
  /// Oldest first. It only grows.
  std::vector<AlertEvent> history;
  std::string fixed_by;
  /// No followed branch has the culprit any more.
  bool orphaned = false;

  bool awaits_fix() const { return state == AlertState::open || state == AlertState::acknowledged; }
  bool covers(const CheckKey& check) const {
    return std::ranges::count(changes, check, &Change::key) > 0;
  }
};

}  // namespace perfd
