// HTTP as handlers see it, with no trace of the library that speaks it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "perfd/store/tokens.hpp"

namespace perfd::http {

struct Request {
  std::string method;
  /// Decoded: `/api/v1/runs` is {"api", "v1", "runs"}.
  std::vector<std::string> path;
  std::map<std::string, std::string> query;
  /// Headers; empty if absent.
  std::string authorization, host, origin;
  /// Whether a proxy says that it passed this on.
  bool forwarded = false;
  std::string body;
  /// Its token, once the router has checked it. With none, the name is empty.
  Token caller;
};

struct Response {
  unsigned status = 200;
  std::string body;
  std::string content_type = "application/json";
  std::map<std::string, std::string> headers;
};

/// What a handler throws to answer with an error.
struct Refusal {
  template <typename... Args>
  Refusal(unsigned code, fmt::format_string<Args...> text, Args&&... args)
      : status{code}, message{fmt::format(text, std::forward<Args>(args)...)} {}

  unsigned status;
  std::string message;
};

/// For work whose Error is the caller's fault.
auto refusing_with(unsigned status, auto work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Refusal{status, "{}", error.what()};
  }
}

/// `{"error": message}`.
Response error_response(unsigned status, const std::string& message);

}  // namespace perfd::http
