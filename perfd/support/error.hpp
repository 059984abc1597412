#pragma once

#include <stdexcept>
#include <utility>

#include <fmt/core.h>

namespace perfd {

/// The job cannot be done, for a reason that the user can read and act on. Our own mistakes are
/// assertions instead.
class Error : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Error(fmt::format_string<Args...> message, Args&&... args)
      : std::runtime_error{fmt::format(message, std::forward<Args>(args)...)} {}
};

/// Asking again would be refused again.
struct Rejected : Error {
  using Error::Error;
};

/// Work ended because its stop token asked it to.
struct Cancelled : Error {
  Cancelled() : Error{"cancelled"} {}
};

}  // namespace perfd
