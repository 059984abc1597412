#pragma once

#include <map>

#include "perfd/support/monitor.hpp"
#include "perfd/verdict/sequential.hpp"

namespace perfd {

/// Tells a monitor what is playing, what is known so far, and how long the rest should take.
class ProgressReporter {
 public:
  ProgressReporter(const Monitor& monitor, bool compares, Clock::time_point deadline)
      : monitor_{monitor}, compares_{compares}, deadline_{deadline} {}

  void foresee(const Outlook& outlook);
  /// How many rounds on one core are played at once.
  void expect_lanes(std::size_t lanes) { lanes_ = lanes; }
  void starting(const Case& subject, Pace pace, std::size_t number);
  /// `share` is the part of a round that took this long.
  void finished(const Case& subject, Pace pace, Seconds time, double share = 1);
  void estimate(const Run& base, const Run& head, const Case& subject);

 private:
  std::optional<Seconds> time_left() const;

  const Monitor& monitor_;
  bool compares_;
  Clock::time_point deadline_;
  std::size_t lanes_ = 1;
  bool is_forecast_ = false;
  std::map<Pace, std::map<Case, double>> rounds_left_;
  std::map<Case, std::map<Pace, Seconds>> round_times_;
  std::map<Case, Metric> watched_;
  std::map<Case, RunningEstimate> estimates_;
  /// All that `starting` adds to its stage, which takes a look at every case to work out.
  Progress outline_;
  Clock::time_point outline_due_;
};

}  // namespace perfd
