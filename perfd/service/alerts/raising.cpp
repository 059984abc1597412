#include "perfd/service/alerts/raising.hpp"

#include <algorithm>
#include <ctime>

#include "perfd/history/alert_life.hpp"
#include "perfd/service/notify/notifier.hpp"
#include "perfd/service/watch/anchor.hpp"
#include "perfd/store/alerts.hpp"
#include "perfd/support/collect.hpp"

namespace perfd {
namespace {

bool only_catches_up(const Connection& db, const WatchedProject& project, const Alert& found) {
  const std::vector<Branch> branches = project.branches(db, found.machine_class);
  if (branches.empty() || branches.front().name == found.branch || !is_within_creep(found))
    return false;
  const std::optional<std::string> merged = project.clone().find_commit(found.culprit.hash + "^2");
  return merged && position_of(db, branches.front(), *merged);
}

}  // namespace

Id raise_alert(Connection& db, const ServerSettings& settings, const WatchedProject& project,
               Alert found) {
  if (only_catches_up(db, project, found)) return 0;
  found.created_at = std::time(nullptr);
  std::vector<Id> on_branch;
  if (const auto branch = find_branch(db, found.project, found.branch, found.machine_class)) {
    on_branch = collect(alerts_on(db, *branch), &Alert::id);
    if (found.kind != AlertKind::broken) bring_anchor_close(db, *branch);
  }
  std::vector<Alert> alerts = list_alerts(db, {.project = found.project});
  std::erase_if(alerts, [&](const Alert& one) { return one.machine_class != found.machine_class; });
  for (Alert& one : alerts) {
    // The first release kept none.
    if (one.patch.empty() && std::ranges::count(on_branch, one.id) == 0)
      one.patch = project.clone().patch_id(one.culprit.hash);
  }

  if (Alert* known = same_cause(found, alerts, on_branch)) {
    const bool is_back = absorb(*known, found, project.outranks(found.branch, known->branch));
    update_alert(db, *known);
    add_landing(db, known->id, found.landed_in);
    if (is_back) notify(db, settings, "alert.raised", known->id);
    return known->id;
  }
  found.history = {{.at = found.created_at}};
  const Id id = add_alert(db, found);
  notify(db, settings, "alert.raised", id);
  return id;
}

}  // namespace perfd
