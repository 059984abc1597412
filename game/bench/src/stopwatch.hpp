#pragma once

#include <chrono>
#include <mutex>

#include "spin_lock.hpp"

namespace perfd::bench::detail {

/// On Windows this is QueryPerformanceCounter, with MSVC and with MinGW.
using Clock = std::chrono::steady_clock;

inline double milliseconds(Clock::duration duration) {
  return std::chrono::duration<double, std::milli>{duration}.count();
}

/// Runs while at least one thread is inside. A sum over the threads would outgrow the scope that
/// waits for them, and on one core would count twice the time in which one displaced another.
class Stopwatch {
 public:
  struct Lap {
    Clock::duration elapsed{};
    int calls = 0;
  };

  void enter() noexcept {
    const std::lock_guard guard{lock_};
    ++lap_.calls;
    if (inside_++ == 0) since_ = Clock::now();
  }

  void leave() noexcept {
    const std::lock_guard guard{lock_};
    if (--inside_ == 0) lap_.elapsed += Clock::now() - since_;
  }

  /// What it has counted since the last lap. If it is running, it goes on into the next.
  Lap lap() noexcept {
    const std::lock_guard guard{lock_};
    Lap finished = lap_;
    lap_ = {};
    if (inside_ > 0) {
      const Clock::time_point now = Clock::now();
      finished.elapsed += now - since_;
      since_ = now;
    }
    return finished;
  }

  void reset() noexcept {
    const std::lock_guard guard{lock_};
    inside_ = 0;
    lap_ = {};
  }

 private:
  SpinLock lock_;
  int inside_ = 0;
  Clock::time_point since_{};
  Lap lap_{};
};

}  // namespace perfd::bench::detail
