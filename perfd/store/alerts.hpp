#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "perfd/model/alert.hpp"
#include "perfd/store/branches.hpp"
#include "perfd/store/list_filter.hpp"

namespace perfd {

struct AlertFilter {
  std::optional<AlertState> state;
  std::optional<AlertKind> kind;
};

/// Either also notes where it has landed.
Id add_alert(Connection& db, const Alert& alert);
void update_alert(Connection& db, const Alert& alert);
/// Another commit has brought its culprit to some branch.
void add_landing(Connection& db, Id alert, const std::string& commit);

std::optional<Alert> find_alert(const Connection& db, Id id);
/// Newest first.
std::vector<Alert> list_alerts(const Connection& db, const ListFilter& list,
                               const AlertFilter& filter = {});
/// Those whose culprit the branch has, oldest first. `landed_in` is where it landed on this branch.
std::vector<Alert> alerts_on(const Connection& db, const Branch& branch);
/// Without the orphaned ones.
std::size_t count_alerts(const Connection& db, AlertState state);

}  // namespace perfd
