// Where each branch stands, and what has brought it there.
#include "perfd/http/api.hpp"
#include "perfd/http/chart.hpp"
#include "perfd/service/watch/badge.hpp"
#include "perfd/service/watch/budget_rows.hpp"
#include "perfd/service/watch/ledger.hpp"
#include "perfd/service/watch/overview.hpp"

namespace perfd::http {

Response get_overview(Service& service, const Request&) {
  Json projects = Json::array();
  service.store.read([&](const Connection& db) {
    for (WatchedProject& project : service.projects) {
      Json json{{"name", project.settings().name}, {"branches", Json::array()}};
      for (const Survey& survey : survey_project(db, project))
        json["branches"].push_back(overview_document(db, project, survey));
      projects.push_back(std::move(json));
    }
  });
  return json_response({{"projects", std::move(projects)}});
}

Response get_badge(Service& service, const Request& request) {
  WatchedProject& project = project_named(service, parameter(request, "project"));
  std::string badge = service.store.read([&](const Connection& db) {
    const Branch branch = branch_of(db, project, request);
    return badge_of(survey_branch(db, project, branch).standing, has_budgets(db, project, branch));
  });
  return {
      200, std::move(badge), "image/svg+xml", {{"Cross-Origin-Resource-Policy", "cross-origin"}}};
}

Response get_ledger(Service& service, const Request& request) {
  WatchedProject& project = project_named(service, parameter(request, "project"));
  if (parameter(request, "since").empty()) throw Refusal{400, "since must name a tag or a commit"};
  const std::string since = resolve_revision(project, parameter(request, "since"));
  return service.store.read([&](const Connection& db) {
    const auto choose = std::bind_front(case_filter, std::cref(request));
    const Branch branch = branch_of(db, project, request);
    return json_response(refusing_with(
        400, [&] { return ledger_document(db, project.clone(), branch, since, choose); }));
  });
}

}  // namespace perfd::http
