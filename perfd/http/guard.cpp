#include "perfd/http/guard.hpp"

#include <arpa/inet.h>
#include <boost/algorithm/string/predicate.hpp>

#include "perfd/support/spelling.hpp"

namespace perfd::http {
namespace {

/// Any other name is a proxy's, or that of a web page whose DNS has been pointed at this machine.
bool names_loopback(const std::string& host) {
  const std::string name = host.substr(0, host.find(':'));
  in_addr address{};
  return host.empty() || host.starts_with("[::1]") || boost::iequals(name, "localhost") ||
         (name.starts_with("127.") && inet_pton(AF_INET, name.c_str(), &address) == 1);
}

/// For /api/v1/jobs/{id}/... Not even an admin may stand in for a worker.
Token admit_worker(const Request& request, const std::optional<Token>& token) {
  if (token && token->role == Role::job && std::to_string(token->job) == request.path.at(3))
    return *token;
  throw Refusal{token ? 403U : 401U, "this needs the token of that job, which lasts until it ends"};
}

}  // namespace

std::string bearer_secret(const Request& request) {
  constexpr std::string_view scheme = "Bearer ";
  const std::string& header = request.authorization;
  return boost::istarts_with(header, scheme) ? header.substr(scheme.size()) : "";
}

Token Guard::admit(const Request& request, Role needed) const {
  if (!is_own_origin(request))
    throw Refusal{403, "a page on another origin may not use this perfd"};

  const std::string secret = bearer_secret(request);
  const std::optional<Token> token = secret.empty() ? std::nullopt : access_.identify(secret);
  if (needed == Role::job) return admit_worker(request, token);
  if (token && token->role >= needed) return *token;
  if (token) {
    throw Refusal{403, "this needs the {} role, and the token \"{}\" has {}", spelling(needed),
                  token->name, spelling(token->role)};
  }
  const bool is_local = on_loopback_ && names_loopback(request.host) && !request.forwarded &&
                        settings_.public_url.empty();
  if (needed == Role::read && (is_local || settings_.open_reading)) return {};
  const std::string refusal = secret.empty() ? "" : access_.refusal_of(secret) + "; ";
  if (!access_.has_tokens()) {
    throw Refusal{401, "{}this needs a token, and there is none: start perfd with PERFD_TOKEN",
                  refusal};
  }
  throw Refusal{401,
                "{}this needs a valid token with the {} role, as `Authorization: Bearer TOKEN`",
                refusal, spelling(needed)};
}

bool Guard::is_own_origin(const Request& request) const {
  const std::string& origin = request.origin;
  return origin.empty() || origin == "http://" + request.host ||
         origin == "https://" + request.host ||
         (settings_.public_url + '/').starts_with(origin + '/');
}

}  // namespace perfd::http
