#include "game/bench/wrap/time/virtual_clock.hpp"

#include <array>
#include <thread>
#include <utility>

#include "game/bench/wrap/caller.hpp"
#include "game/bench/wrap/frames.hpp"
#include "game/bench/wrap/outside/touches.hpp"
#include "game/bench/wrap/time/rest.hpp"
#include "game/bench/wrap/time/stopwatch.hpp"

namespace perfd::wrap {
namespace {

using namespace std::chrono_literals;

constinit std::atomic<Time> lead_time{}, slept{};
constinit std::atomic<bool> is_catching_up = false, is_lead_held = false;
constinit std::atomic<int> waiters_on_objects = 0;
constinit std::array<std::atomic<const void*>, 16> timer_objects{};

/// A thread's own view of the time.
struct LocalTime {
  /// Where its last sleep ended. The clock moves in leaps, and a thread then catches up sleep by
  /// sleep, so that a mixer or a timer keeps its rate. It is ahead if a sleep was cut short.
  Time reached{};
  /// The lead's time when that happened.
  Time woken_at = never;

  /// The last frame in which a sleep had to be cut short.
  int cut_short_in = -2;
  /// Whether short ones were, in two frames running. It is a worker that polls for jobs, then.
  bool is_polling = false;

  /// Looks at the clock since it last moved, or since the thread last drew.
  int reads = 0;
  Time last_read{};
  std::uint64_t draw_calls = 0;
  bool has_polled = false;
};
constinit thread_local LocalTime local;

std::atomic<const void*>& timer_slot(const void* object) {
  return timer_objects[reinterpret_cast<Word>(object) / 16 % timer_objects.size()];
}

void wake(Thread& thread) {
  if (std::exchange(thread.is_asleep, false)) REAL(sem_post)(&thread.alarm);
}

Time next_wake() {
  const std::scoped_lock lock{threads().mutex};
  Time earliest = never;
  for (const Thread* thread : threads().all) {
    if (thread->is_asleep) earliest = std::min(earliest, thread->wakes_at);
  }
  return earliest;
}

/// For a person who plays. A game that falls behind slows down, and does not hurry afterwards.
void keep_real_pace(Time step) {
  static constinit Time due{};
  const OffClock waiting;
  due = std::max(due + step, real_time() - tick);
  std::this_thread::sleep_for(due - real_time());
}

}  // namespace

Time virtual_now() {
  const Time now = lead_time.load(std::memory_order_relaxed);
  return is_catching_up && local.woken_at == now ? local.reached : std::max(local.reached, now);
}

Time read_clock() {
  // A game's own profiler reads it often too, so it starts to move late, and gently.
  constexpr int free_reads = 1000, reads_to_double = 200, most_doublings = 10, slow_read = 25;
  const Time now = virtual_now();
  const std::uint64_t draw_calls = this_thread.draw_calls.total();
  if (now != local.last_read || draw_calls != local.draw_calls) local.reads = 0;
  local.draw_calls = draw_calls;
  const int weight = std::exchange(local.has_polled, false) ? slow_read : 1;
  const int excess = (local.reads = std::min(local.reads + weight, 1 << 20)) - free_reads;
  if (excess <= 0) return local.last_read = now;

  const Time step = 1us * (1 << std::min(excess / reads_to_double, most_doublings));
  // One that spins does so in small steps, and a sleep at each would cost more than the frame.
  constexpr Time shortest_sleep = 500us;
  if (!is_lead() || now + step - lead_time.load() < shortest_sleep) {
    local.reached = now + step;
  } else {
    const int reads = local.reads;
    sleep_for(step);
    local.reads = reads;
  }
  return local.last_read = virtual_now();
}

void note_input_poll() {
  local.has_polled = true;
}

void advance_clock(Time target) {
  const SystemWork ours;
  if (target <= lead_time.load()) return;
  if (launch().is_played_by_hand) keep_real_pace(target - lead_time.load());
  bool has_woken = false;
  {
    const std::scoped_lock lock{threads().mutex};
    is_catching_up = true;
    lead_time = target;
    for (Thread* thread : threads().all) {
      if (!thread->is_asleep || thread->wakes_at > target) continue;
      wake(*thread);
      has_woken = true;
    }
  }
  if (has_woken) await_rest();
  is_catching_up = false;
}

Time total_slept() {
  return slept;
}

LeadHeld::LeadHeld() {
  is_lead_held = true;
}

LeadHeld::~LeadHeld() {
  is_lead_held = false;
}

Sleep::Sleep(Time deadline, const void* object) : deadline_{deadline}, object_{object} {
  enlist_this_thread();
  const std::scoped_lock lock{threads().mutex};
  this_thread.wakes_at = deadline;
  this_thread.waits_on = object;
  this_thread.is_signalled = false;
  if (object != nullptr) ++waiters_on_objects;
}

Sleep::~Sleep() {
  const std::scoped_lock lock{threads().mutex};
  this_thread.waits_on = nullptr;
  this_thread.is_asleep = false;
  if (object_ != nullptr) --waiters_on_objects;
}

bool Sleep::is_over() const {
  const std::scoped_lock lock{threads().mutex};
  return this_thread.is_signalled || deadline_ <= std::max(lead_time.load(), local.reached);
}

bool Sleep::wait() {
  const SystemWork ours;
  // Even a sleep of no length is a game's way to let its other threads get on.
  if (is_lead()) await_rest();
  while (!is_over()) is_lead() ? pass_time() : wait_for_time();
  const std::scoped_lock lock{threads().mutex};
  if (this_thread.is_signalled) return true;
  if (!is_lead()) {
    local.reached = std::max(local.reached, deadline_);
    local.woken_at = lead_time;
  }
  return false;
}

void Sleep::pass_time() {
  constexpr Time longest_limiter = 100ms;
  const Time now = virtual_now();
  Time target = deadline_;
  if (object_ != nullptr) {
    // Any thread that wakes may be the one to signal.
    const Time wake_at = std::max(next_wake(), now);
    target = std::min({deadline_, wake_at, now + longest_limiter});
    // A long wait may be for something outside, which takes real time.
    const bool is_limiter =
        deadline_ - now <= longest_limiter || (target == wake_at && is_driven_by_timer(object_));
    for (const Time until = real_time() + target - now; !is_limiter && real_time() < until;) {
      if (is_over()) return;
      std::this_thread::sleep_for(200us);
    }
  }
  if (object_ == nullptr && has_asked_outside()) {
    // It may be polling for the answer, and would give up before that could come.
    const OffClock waiting;
    std::this_thread::sleep_for(target - now);
  }
  slept = slept.load() + (target - lead_time.load());
  advance_clock(target);
  note_lead_slept();
}

void Sleep::wait_for_time() {
  const Time length = deadline_ - virtual_now();
  const bool is_short = length <= 5ms, polls = is_short && local.is_polling;
  // The lead may spin as it waits, but more often it is at work, and a mixer should not run ahead.
  const Time patience = polls ? 0ms : is_short ? 300ms : 2s;
  {
    const std::scoped_lock lock{threads().mutex};
    if (this_thread.is_signalled || deadline_ <= lead_time.load()) return;
    this_thread.is_asleep = true;
  }
  announce_rest();

  // The lead may be waiting for this very thread. If the clock stands for as long as the sleep
  // would really have taken, this thread goes on ahead of it.
  Time stood{}, seen = lead_time;
  const Time slice = polls ? length : std::clamp<Time>(length, 2ms, 50ms);
  while (!await_post(this_thread.alarm, slice)) {
    const bool has_moved = std::exchange(seen, lead_time.load()) != lead_time.load();
    stood = has_moved || is_lead_held ? Time{} : stood + slice;
    if (stood < length || (stood - patience < length && !is_lead_stuck())) continue;
    local.reached = deadline_;
    const int frames_since = frame_number() - std::exchange(local.cut_short_in, frame_number());
    local.is_polling |= is_short && frames_since == 1;
    if (frames_since != 0)
      touch(name_of(this_thread) + " slept by the real clock, while the game showed no frame");
    break;
  }
  const std::scoped_lock lock{threads().mutex};
  this_thread.is_asleep = false;
}

void wake_waiters(const void* object) {
  if (local.woken_at != never) timer_slot(object).store(object, std::memory_order_relaxed);
  if (waiters_on_objects.load() == 0) return;
  const std::scoped_lock lock{threads().mutex};
  for (Thread* thread : threads().all) {
    if (thread->waits_on != object) continue;
    thread->is_signalled = true;
    wake(*thread);
  }
}

bool is_driven_by_timer(const void* object) {
  return timer_slot(object).load(std::memory_order_relaxed) == object;
}

}  // namespace perfd::wrap
