// The game's time. It stands still while the game works, and moves when the lead shows a frame or
// sleeps. The other threads' sleeps end when it has moved far enough.
#pragma once

#include "game/bench/wrap/thread.hpp"

namespace perfd::wrap {

constexpr Time tick{16'666'667};
constexpr Time never = Time::max();

/// Since the process began, as this thread sees it.
Time virtual_now();
/// The same, for the game's own eyes. A thread that keeps asking is waiting, and time passes for
/// it.
Time read_clock();
/// Says that a thread's next look at the clock is part of a slow loop, which is soon found to spin.
void note_input_poll();
/// For the lead. Wakes the threads whose time has come, and waits until they rest again.
void advance_clock(Time target);
/// All that the lead has slept.
Time total_slept();

/// While it lives, the lead waits for the GPU or the driver, and so for no other thread.
class LeadHeld {
 public:
  LeadHeld();
  ~LeadHeld();
  LeadHeld(const LeadHeld&) = delete;
  LeadHeld& operator=(const LeadHeld&) = delete;
};

/// One sleep of this thread's. Given an object, such as a condition variable, it also ends at the
/// first `wake_waiters` of that since its construction.
class Sleep {
 public:
  explicit Sleep(Time deadline, const void* object = nullptr);
  ~Sleep();
  Sleep(const Sleep&) = delete;
  Sleep& operator=(const Sleep&) = delete;

  /// False at the deadline.
  bool wait();

 private:
  void pass_time();
  void wait_for_time();
  bool is_over() const;

  Time deadline_;
  const void* object_;
};

inline void sleep_for(Time length) {
  Sleep{virtual_now() + length}.wait();
}

void wake_waiters(const void* object);
/// Whether a thread that keeps time has been seen to signal it, so that to wait on it is to sleep.
bool is_driven_by_timer(const void* object);

}  // namespace perfd::wrap
