#include "perfd/history/alert_life.hpp"
#include "perfd/http/api.hpp"

namespace perfd::http {
namespace {

Alert alert_of(const Connection& db, const Request& request) {
  return or_not_found(find_alert(db, id_of(request)), "alert", request);
}

}  // namespace

Response get_alerts(Service& service, const Request& request) {
  const AlertFilter filter{parameter(request, "project"),
                           choice_parameter<AlertState>(request, "state"), before_of(request),
                           limit_of(request)};
  return json_response({{"alerts", service.store.read(list_alerts, filter)}});
}

Response get_alert(Service& service, const Request& request) {
  return json_response(service.store.read(alert_of, request));
}

Response post_triage(Service& service, const Request& request) {
  const Json body = body_of(request, "TriageRequest");
  Triage decision{read_spelling(body, "state", AlertState::open), request.caller.name};
  if (body.contains("note")) decision.note = body["note"];
  const Alert triaged = service.store.write([&](Connection& db) {
    Alert alert = alert_of(db, request);
    if (!triage(alert, decision))
      throw Refusal{409, "alert {} has been resolved by a fix", alert.id};
    update_alert(db, alert);
    return alert_of(db, request);
  });
  service.wake();
  return json_response(triaged);
}

}  // namespace perfd::http
