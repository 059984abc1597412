#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <stop_token>
#include <string>

#include "perfd/core/case.hpp"
#include "perfd/runner/process.hpp"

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

/// Predicts how long cases will take from how long they took.
class TimeEstimator {
 public:
  void record(const Case& subject, Seconds taken) { taken_[subject] = taken; }
  /// For `round` from its case number `next` on, and `rounds_left` more rounds like it.
  std::optional<Seconds> time_left(std::span<const Case> round, std::size_t next,
                                   std::size_t rounds_left) const;

 private:
  std::map<Case, Seconds> taken_;
};

}  // namespace perfd
