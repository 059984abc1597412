#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "perfd/http/message.hpp"

namespace perfd::http {

/// What a handler throws to answer with an error.
struct Refusal {
  unsigned status;
  std::string message;
};

struct Route {
  std::string method;
  /// A segment in braces matches anything: `/api/v1/runs/{id}`.
  std::string pattern;
  std::function<Response(const Request&)> handler;
};

/// Picks a route, and guards every one that is not a GET with the token.
class Router {
 public:
  /// With an empty token, nobody may write.
  Router(std::vector<Route> routes, std::string token);

  /// The answer that a request's head already earns, so that a stranger's body is never read.
  std::optional<Response> refuse_early(const Request& request) const;
  /// Never throws. May block, and may be called from several threads at once.
  Response respond(const Request& request) const;

 private:
  const Route* find(const Request& request) const;

  std::vector<Route> routes_;
  std::string token_;
};

}  // namespace perfd::http
