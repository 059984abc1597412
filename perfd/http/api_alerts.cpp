#include <ctime>

#include "perfd/history/alert_life.hpp"
#include "perfd/http/api.hpp"
#include "perfd/service/watch/anchor.hpp"

namespace perfd::http {
namespace {

Alert alert_of(const Connection& db, const Request& request) {
  return or_not_found(find_alert(db, id_of(request)), "alert", request);
}

void set_state(const Connection& db, Alert& alert, const AlertEvent& decision, std::size_t seen) {
  if (const AlertEvent* other = unseen_change(alert, seen)) {
    throw Refusal{409, "{} has meanwhile set alert {} to {}",
                  other->by.empty() ? "perfd" : other->by, alert.id, spelling(other->state)};
  }
  const auto branch = find_branch(db, alert.project, alert.branch, alert.machine_class);
  if (!triage(alert, decision, branch ? newest_result(db, *branch) : ""))
    throw Refusal{409, "alert {} has been resolved by a fix", alert.id};
}

}  // namespace

Response get_alerts(Service& service, const Request& request) {
  const AlertFilter filter{choice_parameter<AlertState>(request, "state"),
                           choice_parameter<AlertKind>(request, "kind")};
  return json_response(
      {{"alerts", service.store.read(list_alerts, list_filter_of(service, request), filter)}});
}

Response get_alert(Service& service, const Request& request) {
  return json_response(service.store.read(alert_of, request));
}

Response post_triage(Service& service, const Request& request) {
  const Json body = body_of(request, "TriageRequest");
  const std::string note = body.value("note", "");
  if (!body.contains("state") && note.empty()) throw Refusal{400, "give a state, a note or both"};
  const Alert triaged = service.store.write([&](Connection& db) {
    Alert alert = alert_of(db, request);
    const AlertEvent event{read_spelling(body, "state", alert.state), request.caller.name, note,
                           std::time(nullptr)};
    const std::size_t seen = body.value("seen", alert.history.size());
    if (is_repeat(alert, event, seen)) return alert;
    if (body.contains("state")) {
      set_state(db, alert, event, seen);
    } else {
      alert.history.push_back(event);
    }
    update_alert(db, alert);
    return alert_of(db, request);
  });
  service.wake();
  return json_response(triaged);
}

Response post_baseline(Service& service, const Request& request) {
  const Json body = body_of(request, "BaselineRequest");
  if (!body.contains("project") && service.projects.size() > 1)
    throw Refusal{400, "this perfd has several projects; name one"};
  const WatchedProject& project = project_named(service, body.value("project", ""));
  const std::string machine_class = class_named(project, body.value("class", ""));
  const Branch accepted = service.store.write([&](Connection& db) {
    for (Branch& branch : project.branches(db, machine_class)) {
      if (body.value("branch", branch.name) != branch.name) continue;
      branch.baseline = newest_result(db, branch);
      if (branch.baseline.empty()) throw Refusal{409, "{} has no result to accept", branch.name};
      set_baseline(db, branch, branch.baseline);
      return branch;
    }
    throw Refusal{404, "{} follows no such branch", project.settings().name};
  });
  log_event(Severity::info, "baseline.accepted",
            {{"project", accepted.project},
             {"branch", accepted.name},
             {"commit", accepted.baseline},
             {"by", request.caller.name}});
  service.wake();
  return json_response({{"branch", accepted.name}, {"baseline", accepted.baseline}});
}

}  // namespace perfd::http
