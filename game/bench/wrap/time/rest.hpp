#pragma once

#include "game/bench/wrap/thread.hpp"

namespace perfd::wrap {

/// While it lives, this thread does not count as resting. With -1, it cancels another.
class ShortWait {
 public:
  explicit ShortWait(int weight = 1) : weight_{weight} { this_thread.short_waits += weight; }
  ~ShortWait() { this_thread.short_waits -= weight_; }
  ShortWait(const ShortWait&) = delete;
  ShortWait& operator=(const ShortWait&) = delete;

 private:
  int weight_;
};

/// For a wait that the system makes. Until the first frame, the thread that will show it is not yet
/// the lead, and is most likely setting its window up.
ShortWait wait_of_system(const void* caller);

/// Waits until every other thread of the game's has run out of work. That takes time on the
/// stopwatch; finding that they have takes none. A thread that only spins is given up on.
void await_rest(Time most_cpu_time = Time::max());

/// Tells `await_rest` to look again, which it otherwise does at intervals.
void announce_rest();

/// Whether the lead waits for a lock or a thread, while no other thread in the process is at work.
bool is_lead_stuck();

}  // namespace perfd::wrap
