#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>

#include "perfd/support/clock.hpp"

namespace perfd {

struct Progress {
  /// Such as `building the base` or `round 2`.
  std::string stage;
  /// The step within that stage, if it has steps.
  std::string detail;
  std::optional<Seconds> time_left;
};

/// How long work reports on itself, and how it is told to stop.
struct Monitor {
  std::function<void(const Progress&)> report = [](const Progress&) {};
  std::stop_token stop;
  /// If set, gets what builds print.
  std::function<void(std::string_view)> echo;
};

}  // namespace perfd
