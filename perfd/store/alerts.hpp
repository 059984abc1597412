#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "perfd/model/alert.hpp"
#include "perfd/store/branches.hpp"

namespace perfd {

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
