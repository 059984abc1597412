#include "perfd/http/router.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "perfd/formats/json.hpp"
#include "perfd/service/log.hpp"

namespace perfd::http {
namespace {

bool matches(std::string_view pattern, const std::vector<std::string>& path) {
  for (const std::string& segment : path) {
    if (pattern.size() < 2) return false;
    const std::string_view expected = pattern.substr(1, pattern.find('/', 1) - 1);
    if (expected != segment && !expected.starts_with('{')) return false;
    pattern.remove_prefix(expected.size() + 1);
  }
  return pattern.size() < 2;
}

}  // namespace

Response error_response(unsigned status, const std::string& message) {
  return {status, to_text({{"error", message}}) + '\n'};
}

std::variant<const Route*, Response> Router::admit(Request& request) const {
  std::vector<std::string> allowed;
  for (const Route& route : routes_) {
    if (!matches(route.pattern, request.path)) continue;
    allowed.push_back(route.method);
    if (route.method != request.method) continue;
    try {
      if (route.role) request.caller = guard_.admit(request, *route.role);
      return &route;
    } catch (const Refusal& refusal) {
      Response response = error_response(refusal.status, refusal.message);
      if (refusal.status == 401) response.headers["WWW-Authenticate"] = "Bearer";
      return response;
    }
  }
  if (allowed.empty()) return error_response(404, "no such route; see /api/v1/openapi.json");
  const std::string methods = fmt::to_string(fmt::join(allowed, ", "));
  Response response = error_response(405, "this route takes " + methods);
  response.headers["Allow"] = methods;
  return response;
}

Response respond(const Route& route, const Request& request) {
  try {
    return route.handler(request);
  } catch (const Refusal& refusal) {
    return error_response(refusal.status, refusal.message);
  } catch (const std::exception& error) {
    log_event(Severity::error, "request.failed",
              {{"method", route.method}, {"route", route.pattern}, {"why", error.what()}});
    return error_response(dynamic_cast<const DiskFull*>(&error) != nullptr ? 507 : 500,
                          error.what());
  }
}

}  // namespace perfd::http
