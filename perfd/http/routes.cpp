#include "perfd/http/routes.hpp"

#include "schemas/schemas.hpp"
#include "web/dashboard.hpp"

namespace perfd::http {

std::vector<Route> make_routes(const Api& api) {
  const auto call = [&api](auto handler) { return std::bind_front(handler, &api); };
  const auto file = [](std::string_view text, const char* type) {
    return [=](const Request&) { return Response{200, std::string{text}, type}; };
  };
  return {
      {"GET", "/", file(web::page, "text/html; charset=utf-8")},
      {"GET", "/main.js", file(web::script, "text/javascript; charset=utf-8")},
      {"GET", "/main.css", file(web::style, "text/css; charset=utf-8")},
      {"GET", "/icon.svg", file(web::icon, "image/svg+xml")},
      {"GET", "/api/v1/openapi.json", file(schemas::openapi, "application/json")},
      {"GET", "/api/v1/health", call(&Api::health)},
      {"GET", "/api/v1/status", call(&Api::status)},
      {"GET", "/api/v1/history", call(&Api::history)},
      {"GET", "/api/v1/runs", call(&Api::list_runs)},
      {"POST", "/api/v1/runs", call(&Api::upload_run)},
      {"GET", "/api/v1/runs/{id}", call(&Api::download_run)},
      {"GET", "/api/v1/runs/{id}/summary", call(&Api::summarize_run)},
  };
}

}  // namespace perfd::http
