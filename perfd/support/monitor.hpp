#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "perfd/support/clock.hpp"

namespace perfd {

/// What a comparison knows of one case so far. The amounts are fractions of the base.
struct RunningEstimate {
  std::string subject, metric;
  double change = 0, low = 0, high = 0;
  std::size_t rounds = 0;
  /// Whether it is to play more.
  bool is_open = true;
};

struct Progress {
  /// Such as `building the base` or `round 2`.
  std::string stage;
  /// The step within that stage, if it has steps.
  std::string detail;
  std::optional<Seconds> time_left;
  /// Whether the stage is one of many alike, which a log need not each have.
  bool is_round = false;
  /// Whether `time_left` is only for the rounds that are sure to be played.
  bool may_take_longer = false;
  std::vector<RunningEstimate> estimates;
};

/// Passes on each new stage, but of the rounds only the first and then one in each `interval`.
inline auto sparingly(Seconds interval, const std::function<void(const Progress&)>& report) {
  return [=, stage = std::string{}, due = Clock::time_point{}](const Progress& progress) mutable {
    const std::string now = progress.is_round ? "round" : progress.stage;
    if (now == stage && Clock::now() < due) return;
    stage = now;
    due = deadline_in(interval);
    report(progress);
  };
}

/// How long work reports on itself, and how it is told to stop.
struct Monitor {
  std::function<void(const Progress&)> report = [](const Progress&) {};
  std::stop_token stop;
  /// If set, gets what builds print.
  std::function<void(std::string_view)> echo;
};

}  // namespace perfd
