// Real time, by which frames are measured.
#pragma once

#include <ctime>

#include "game/bench/wrap/hook.hpp"
#include "game/bench/wrap/thread.hpp"

namespace perfd::wrap {

inline Time to_time(const timespec& time) {
  // Some spell "never" as the largest number that fits.
  constexpr std::time_t longest_s = 4'000'000'000;
  return std::chrono::seconds{std::min(time.tv_sec, longest_s)} + Time{time.tv_nsec};
}

inline timespec to_timespec(Time time) {
  return {time / std::chrono::seconds{1}, (time % std::chrono::seconds{1}).count()};
}

inline Time real_time(clockid_t clock = CLOCK_MONOTONIC) {
  timespec time{};
  REAL(clock_gettime)(clock, &time);
  return to_time(time);
}

/// Waits until the semaphore is posted, but for no longer than this.
inline bool await_post(sem_t& semaphore, Time longest) {
  const timespec deadline = to_timespec(real_time() + longest);
  return REAL(sem_clockwait)(&semaphore, CLOCK_MONOTONIC, &deadline) == 0;
}

/// All the time that this thread has spent on what is no part of a frame.
inline constinit thread_local Time time_off_clock{};

inline Time stopwatch() {
  return real_time() - time_off_clock;
}

/// Stops the stopwatch for as long as it lives.
class OffClock {
 public:
  OffClock() = default;
  ~OffClock() { time_off_clock = real_time() - stopped_at_; }
  OffClock(const OffClock&) = delete;
  OffClock& operator=(const OffClock&) = delete;

 private:
  Time stopped_at_ = stopwatch();
};

}  // namespace perfd::wrap
