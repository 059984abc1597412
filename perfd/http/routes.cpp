#include "perfd/http/routes.hpp"

#include "perfd/http/api.hpp"
#include "schemas/schemas.hpp"
#include "web/dashboard.hpp"

namespace perfd::http {

std::vector<Route> make_routes(Service& service, const ResponseCounts& responses) {
  const auto call = [&service](Handler* handler) {
    return std::bind_front(handler, std::ref(service));
  };
  const auto file = [](std::string_view text, const char* type) {
    return [=](const Request&) { return Response{200, std::string{text}, type}; };
  };
  const auto metrics = [&](const Request&) { return get_metrics(service, responses); };
  constexpr std::nullopt_t anyone = std::nullopt;
  using enum Role;
  return {
      {"GET", "/", anyone, file(web::page, "text/html; charset=utf-8")},
      {"GET", "/main.js", anyone, file(web::script, "text/javascript; charset=utf-8")},
      {"GET", "/main.css", anyone, file(web::style, "text/css; charset=utf-8")},
      {"GET", "/icon.svg", anyone, file(web::icon, "image/svg+xml")},
      {"GET", "/metrics", read, metrics},
      {"GET", "/api/v1/openapi.json", anyone, file(schemas::openapi, "application/json")},
      {"GET", "/api/v1/health", anyone, call(get_health)},
      {"GET", "/api/v1/session", anyone, call(get_session)},
      {"GET", "/api/v1/status", read, call(get_status)},
      {"GET", "/api/v1/metrics", read, metrics},
      {"GET", "/api/v1/overview", read, call(get_overview)},
      {"GET", "/api/v1/badge.svg", read, call(get_badge)},
      {"GET", "/api/v1/history", read, call(get_history)},
      {"GET", "/api/v1/changepoints", read, call(get_change_points)},
      {"GET", "/api/v1/ledger", read, call(get_ledger)},
      {"GET", "/api/v1/commits", read, call(get_commits)},
      {"GET", "/api/v1/scenes", read, call(get_scenes)},
      {"GET", "/api/v1/runs", read, call(get_runs)},
      {"POST", "/api/v1/runs", write, call(post_run), max_upload_bytes},
      {"GET", "/api/v1/runs/{id}", read, call(get_run)},
      {"GET", "/api/v1/runs/{id}/summary", read, call(get_run_summary)},
      {"GET", "/api/v1/runs/{id}/summary.csv", read, call(get_run_csv)},
      {"GET", "/api/v1/runs/{id}/listing", read, call(get_run_listing)},
      {"GET", "/api/v1/runs/{id}/trace", read, call(get_trace)},
      {"GET", "/api/v1/runs/{id}/frame", read, call(get_frame)},
      {"GET", "/api/v1/runs/{id}/ladders", read, call(get_ladders)},
      {"GET", "/api/v1/runs/{id}/picture", read, call(get_picture)},
      {"POST", "/api/v1/runs/{id}/exclusion", write, call(post_exclusion)},
      {"GET", "/api/v1/diff", read, call(get_diff)},
      {"GET", "/api/v1/comparisons", read, call(get_comparisons)},
      {"GET", "/api/v1/comparisons/{id}", read, call(get_comparison)},
      {"GET", "/api/v1/jobs", read, call(get_jobs)},
      {"POST", "/api/v1/jobs", write, call(post_job)},
      {"GET", "/api/v1/jobs/{id}", read, call(get_job)},
      {"GET", "/api/v1/jobs/{id}/log", read, call(get_job_log)},
      {"POST", "/api/v1/jobs/{id}/cancel", write, call(post_cancel)},
      {"POST", "/api/v1/jobs/{id}/retry", write, call(post_retry)},
      {"POST", "/api/v1/jobs/{id}/start", job, call(post_start)},
      {"POST", "/api/v1/jobs/{id}/report", job, call(post_report), max_upload_bytes},
      {"GET", "/api/v1/alerts", read, call(get_alerts)},
      {"GET", "/api/v1/alerts/{id}", read, call(get_alert)},
      {"POST", "/api/v1/alerts/{id}/triage", write, call(post_triage)},
      {"POST", "/api/v1/baseline", write, call(post_baseline)},
      {"GET", "/api/v1/tokens", admin, call(get_tokens)},
      {"POST", "/api/v1/tokens", admin, call(post_token)},
      {"POST", "/api/v1/tokens/{id}/revoke", admin, call(post_revoke)},
  };
}

}  // namespace perfd::http
