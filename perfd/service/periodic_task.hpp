#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <stop_token>
#include <string>
#include <thread>

#include "perfd/support/clock.hpp"

namespace perfd {

/// A step that a thread of its own repeats, whatever it throws, until told to stop.
class PeriodicTask {
 public:
  /// Returns whether there is more to do at once.
  using Step = std::function<bool()>;

  PeriodicTask(std::string name, Seconds interval, Step step)
      : name_{std::move(name)}, interval_{interval}, step_{std::move(step)} {}

  /// `stop` must have been requested by the time that the task is destroyed.
  void start(const std::stop_token& stop);
  /// Cuts the wait for the next step short.
  void wake();
  /// Wakes it, and waits for a step that began since. False if that takes longer than `timeout`, or
  /// the task is stopped.
  bool run_now(Seconds timeout);
  /// What the last step threw, if anything.
  std::string problem() const;
  /// How long the step under way has taken.
  Seconds busy_for() const;

 private:
  void repeat();

  std::string name_;
  Seconds interval_;
  Step step_;
  std::stop_token stop_;
  mutable std::mutex mutex_;
  std::condition_variable_any wakeup_;
  std::condition_variable_any step_ended_;
  bool woken_ = false;
  /// Goes up as a step begins, and again as it ends.
  std::size_t transitions_ = 0;
  Clock::time_point began_;
  std::string problem_;
  std::jthread thread_;
};

}  // namespace perfd
