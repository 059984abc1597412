#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "perfd/http/guard.hpp"

namespace perfd::http {

constexpr std::size_t max_upload_bytes = std::size_t{64} << 20U;

struct Route {
  std::string method;
  /// A segment in braces matches anything: `/api/v1/runs/{id}`.
  std::string pattern;
  /// With none, it is open to all.
  std::optional<Role> role;
  std::function<Response(const Request&)> handler;
  std::size_t max_body_bytes = std::size_t{64} << 10U;
};

class Router {
 public:
  Router(std::vector<Route> routes, const Guard& guard)
      : routes_{std::move(routes)}, guard_{guard} {}

  /// The route, or the refusal that a request's head already earns, so that a stranger's body is
  /// never read. Fills in the caller. Never blocks.
  std::variant<const Route*, Response> admit(Request& request) const;

 private:
  std::vector<Route> routes_;
  const Guard& guard_;
};

/// Never throws. May block, and may be called from several threads at once.
Response respond(const Route& route, const Request& request);

}  // namespace perfd::http
