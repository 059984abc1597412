#include "perfd/http/router.hpp"

#include <algorithm>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <openssl/crypto.h>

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

bool presents(const Request& request, const std::string& token) {
  constexpr std::string_view scheme = "Bearer ";
  const std::string& header = request.authorization;
  // In constant time, so that the time of a refusal gives nothing away.
  return header.size() == scheme.size() + token.size() && boost::istarts_with(header, scheme) &&
         CRYPTO_memcmp(header.data() + scheme.size(), token.data(), token.size()) == 0;
}

}  // namespace

Response error_response(unsigned status, const std::string& message) {
  return {status, to_text({{"error", message}}) + '\n'};
}

Router::Router(std::vector<Route> routes, std::string token)
    : routes_{std::move(routes)}, token_{std::move(token)} {}

const Route* Router::find(const Request& request) const {
  const auto found = std::ranges::find_if(routes_, [&](const Route& route) {
    return route.method == request.method && matches(route.pattern, request.path);
  });
  return found != routes_.end() ? &*found : nullptr;
}

std::optional<Response> Router::refuse_early(const Request& request) const {
  if (find(request) == nullptr) {
    std::vector<std::string> allowed;
    for (const Route& route : routes_) {
      if (matches(route.pattern, request.path)) allowed.push_back(route.method);
    }
    if (allowed.empty()) return error_response(404, "no such route; see /api/v1/openapi.json");
    const std::string methods = fmt::to_string(fmt::join(allowed, ", "));
    Response response = error_response(405, "this route takes " + methods);
    response.headers["Allow"] = methods;
    return response;
  }
  if (request.method == "GET" || (!token_.empty() && presents(request, token_))) return {};
  Response response = error_response(
      401, token_.empty() ? "this perfd takes no writes, as it was started without PERFD_TOKEN"
                          : "a write needs the server's token, as `Authorization: Bearer TOKEN`");
  response.headers["WWW-Authenticate"] = "Bearer";
  return response;
}

Response Router::respond(const Request& request) const {
  try {
    if (std::optional<Response> refusal = refuse_early(request)) return std::move(*refusal);
    return find(request)->handler(request);
  } catch (const Refusal& refusal) {
    return error_response(refusal.status, refusal.message);
  } catch (const std::exception& error) {
    log_entry(
        fmt::format("{} /{}: {}", request.method, fmt::join(request.path, "/"), error.what()));
    return error_response(500, error.what());
  }
}

}  // namespace perfd::http
