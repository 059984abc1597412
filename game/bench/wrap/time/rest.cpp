#include "game/bench/wrap/time/rest.hpp"

#include <filesystem>
#include <optional>
#include <utility>

#include <sys/syscall.h>

#include "game/bench/wrap/caller.hpp"
#include "game/bench/wrap/frames.hpp"
#include "game/bench/wrap/outside/touches.hpp"
#include "game/bench/wrap/proc.hpp"
#include "game/bench/wrap/time/stopwatch.hpp"

namespace perfd::wrap {
namespace {

using namespace std::chrono_literals;

constinit std::atomic<int> awaiting = 0;

sem_t& announcements() {
  static sem_t semaphore{};
  [[maybe_unused]] static const int once = sem_init(&semaphore, 0, 0);
  return semaphore;
}

bool is_busy(Thread& thread) {
  if (&thread == &this_thread || thread.is_asleep || thread.is_restless) return false;
  if (thread.short_waits > 0) return true;
  if (thread.stat_file < 0) thread.stat_file = open_task_file(thread.id, "stat");
  return is_at_work(read_task_file(thread.stat_file));
}

Time cpu_time_of_others() {
  Time total{};
  for (const Thread* thread : threads().all) {
    if (thread != &this_thread && !thread->is_asleep && !thread->is_restless)
      total += real_time(thread->cpu_clock);
  }
  return total;
}

bool do_all_rest() {
  const OffClock looking;
  const std::scoped_lock lock{threads().mutex};
  // While we look, one may hand work to another that we have passed, and lie down itself.
  const Time before = cpu_time_of_others();
  return threads().starting == 0 &&
         std::ranges::none_of(threads().all, [](Thread* thread) { return is_busy(*thread); }) &&
         cpu_time_of_others() == before;
}

/// Tells a thread that spins from one that loads, which allocates as it goes.
class SpinDetector {
 public:
  Time cpu_time_so_far() const { return real_time(CLOCK_PROCESS_CPUTIME_ID) - began_; }

  bool has_seen_enough() {
    constexpr std::uint64_t most_yields = 256;
    // About five seconds' worth, for a short wait that has proved long.
    constexpr int most_looks = 2500;
    constexpr Time most_without_allocating = 1s, most_in_all = 20s;
    const Time cpu_time = real_time(CLOCK_PROCESS_CPUTIME_ID);
    const std::uint64_t allocations = total_of(&Thread::allocations);
    if (std::exchange(allocations_, allocations) != allocations) {
      allocated_at_ = cpu_time;
      looks_since_allocating_ = 0;
      yields_ = total_of(&Thread::yields);
    }
    return total_of(&Thread::yields) > yields_ + most_yields ||
           cpu_time - allocated_at_ > most_without_allocating || cpu_time - began_ > most_in_all ||
           ++looks_since_allocating_ > most_looks;
  }

 private:
  int looks_since_allocating_ = 0;
  Time began_ = real_time(CLOCK_PROCESS_CPUTIME_ID), allocated_at_ = began_;
  std::uint64_t allocations_ = total_of(&Thread::allocations), yields_ = total_of(&Thread::yields);
};

void give_up_on_busy_threads() {
  const std::scoped_lock lock{threads().mutex};
  for (Thread* thread : threads().all) {
    if (!is_busy(*thread)) continue;
    thread->is_restless = true;
    touch(name_of(*thread) + " never rests, so frames no longer wait for it");
  }
}

}  // namespace

void await_rest(Time most_cpu_time) {
  const SystemWork ours;
  if (do_all_rest()) return;
  SpinDetector spinning;
  const ShortWait for_the_others;
  ++awaiting;
  for (const Time began = real_time(); is_lead() && !do_all_rest();) {
    await_post(announcements(), std::clamp<Time>((real_time() - began) / 16, 10us, 2ms));
    if (spinning.cpu_time_so_far() > most_cpu_time) break;
    if (spinning.has_seen_enough()) give_up_on_busy_threads();
  }
  --awaiting;
}

ShortWait wait_of_system(const void* caller) {
  return ShortWait{!has_shown_frame() && is_system_code(caller) ? 1 : 0};
}

void announce_rest() {
  if (awaiting > 0) REAL(sem_post)(&announcements());
}

bool is_lead_stuck() {
  pid_t lead = 0;
  {
    const std::scoped_lock lock{threads().mutex};
    if (const Thread* thread = threads().lead) lead = thread->id;
  }
  const auto waits = [&] {
    return read_task_file(lead, "syscall").starts_with(fmt::format("{} ", SYS_futex));
  };
  if (!waits()) return false;
  std::error_code ended;
  for (const auto& task : std::filesystem::directory_iterator{"/proc/self/task", ended}) {
    const pid_t id = std::atoi(task.path().filename().c_str());
    if (id != this_thread.id && is_at_work(read_task_file(id, "stat"))) return false;
  }
  return waits();
}

HOOK(int, sched_yield) {
  this_thread.yields.add(1);
  return real();
}

}  // namespace perfd::wrap
