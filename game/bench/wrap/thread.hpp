// The game's threads. The one that shows frames is the *lead*: it alone moves the clock, and it
// waits for the others to come to rest first, so that how long they take changes nothing that it
// sees.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

#include <semaphore.h>
#include <sys/types.h>

namespace perfd::wrap {

using Time = std::chrono::nanoseconds;

/// Only its own thread adds to it, which then needs no locked instruction.
class Tally {
 public:
  void add(std::uint64_t amount) { total_.store(total() + amount, std::memory_order_relaxed); }
  std::uint64_t total() const { return total_.load(std::memory_order_relaxed); }

 private:
  std::atomic<std::uint64_t> total_ = 0;
};

struct Thread {
  /// Above 0 in a thread of the system's, or while one of the game's works for the system.
  int system_depth = 0;
  Tally allocations, allocated_bytes, draw_calls, yields;
  /// Names its stream of random numbers. It follows from who started it, and after how many others.
  std::uint64_t lineage = 0, children = 0;
  /// Above 0 while it waits for what will soon come, such as the X server's answer. That is not
  /// rest.
  std::atomic<int> short_waits = 0;

  // The rest is guarded by `Threads::mutex`.
  pid_t id = 0;
  clockid_t cpu_clock = 0;
  /// Its `stat` in /proc, once that has been read.
  int stat_file = -1;
  /// Whether it has been found to spin, and is no longer waited for.
  bool is_restless = false;

  /// While it is in a `Sleep`: until when, what else may end it, and whether anything has.
  Time wakes_at = Time::max();
  const void* waits_on = nullptr;
  bool is_asleep = false, is_signalled = false;
  sem_t alarm{};
};

inline constinit thread_local Thread this_thread;

struct Threads {
  std::mutex mutex;
  /// The game's, oldest first.
  std::vector<Thread*> all;
  /// What those that have ended had counted.
  Thread ended;
  /// The latest time that any of them had seen.
  std::atomic<Time> ended_at{};
  /// Created, but not yet in `all`.
  std::atomic<int> starting = 0;
  std::atomic<Thread*> lead = nullptr;
};

Threads& threads();

inline bool is_lead() {
  return threads().lead.load(std::memory_order_relaxed) == &this_thread;
}

void enlist_first_thread();
/// For one that was started behind our back, too.
void enlist_this_thread();

/// Over all the game's threads, living or not.
std::uint64_t total_of(Tally Thread::* tally);
std::string name_of(const Thread& thread);

}  // namespace perfd::wrap
