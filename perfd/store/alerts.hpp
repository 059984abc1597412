#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "perfd/store/branches.hpp"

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
  /// The culprit, or the merge that brought it to the branch.
  std::string landed_in;
  /// The commit that it was compared with, in `comparison`.
  std::string good;
  Id comparison = 0;
  std::string summary;
  /// JSON: the failed `changes`, and the `suspects` that could not be told from the culprit.
  std::string evidence;
  Timestamp created_at = 0, updated_at = 0;
  AlertState state = AlertState::open;
  std::string triaged_by, note, fixed_by;
  /// No followed branch has the culprit any more.
  bool orphaned = false;

  bool awaits_fix() const { return state == AlertState::open || state == AlertState::acknowledged; }
};

struct AlertFilter {
  std::string project;
  std::optional<AlertState> state;
  Id before = INT64_MAX;
  std::size_t limit = INT64_MAX;
};

Id add_alert(Connection& db, const Alert& alert);
/// Stores its state and triage, and where it landed.
void update_alert(Connection& db, const Alert& alert);

std::optional<Alert> find_alert(const Connection& db, Id id);
std::optional<Alert> find_alert(const Connection& db, const std::string& project,
                                const std::string& machine_class, const std::string& culprit);
/// Newest first.
std::vector<Alert> list_alerts(const Connection& db, const AlertFilter& filter);
/// Whether any culprit landed on the branch after `good`, up to and including `bad`.
bool has_alert_between(const Connection& db, const Branch& branch, Position good, Position bad);
/// Those whose culprit has landed on the branch, oldest first.
std::vector<Alert> alerts_on(const Connection& db, const Branch& branch);
/// Without the orphaned ones.
std::size_t count_alerts(const Connection& db, AlertState state);

}  // namespace perfd
