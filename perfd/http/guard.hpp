#pragma once

#include "perfd/http/message.hpp"
#include "perfd/service/access.hpp"
#include "perfd/service/settings.hpp"

namespace perfd::http {

/// What follows `Authorization: Bearer`. Empty if the request has none.
std::string bearer_secret(const Request& request);

/// Decides who may do what. It never blocks.
class Guard {
 public:
  Guard(const Access& access, const ServerSettings& settings, bool on_loopback)
      : access_{access}, settings_{settings}, on_loopback_{on_loopback} {}

  /// Returns the caller's token, which has no name for a reader without one. Throws a Refusal.
  Token admit(const Request& request, Role needed) const;

 private:
  bool is_own_origin(const Request& request) const;

  const Access& access_;
  const ServerSettings& settings_;
  bool on_loopback_;
};

}  // namespace perfd::http
