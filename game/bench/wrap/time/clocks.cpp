// The ways to ask the time.
#include "game/bench/wrap/time/clocks.hpp"

#include <sys/time.h>
#include <sys/timeb.h>
#include <sys/times.h>

#include "game/bench/wrap/caller.hpp"
#include "game/bench/wrap/time/stopwatch.hpp"
#include "game/bench/wrap/time/virtual_clock.hpp"

namespace perfd::wrap {
namespace {

using namespace std::chrono_literals;

Time shown_by(clockid_t clock) {
  return origin_of(clock) + read_clock();
}

}  // namespace

Time origin_of(clockid_t clock) {
  // Noon of no holiday. The seed moves it, because games seed their generators from the time.
  constexpr std::chrono::sys_days day = std::chrono::year{2024} / 3 / 12;
  if (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI)
    return day.time_since_epoch() + 12h + std::chrono::seconds{launch().seed % 10'000};
  // Small, so that it survives being made a float, but not so small that it looks unset.
  return clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID ? 0s : 10s;
}

timespec real_deadline(Time deadline, clockid_t clock) {
  return to_timespec(real_time(clock) + std::max(deadline - virtual_now(), Time{}));
}

HOOK(int, clock_gettime, clockid_t clock, timespec* time) {
  if (clock < 0 || !is_game(CALLER)) return real(clock, time);
  *time = to_timespec(shown_by(clock));
  return 0;
}

HOOK(int, gettimeofday, timeval* time, void* zone) {
  if (time == nullptr || !is_game(CALLER)) return real(time, zone);
  const timespec now = to_timespec(shown_by(CLOCK_REALTIME));
  *time = {now.tv_sec, now.tv_nsec / 1000};
  if (zone != nullptr) *static_cast<struct timezone*>(zone) = {};
  return 0;
}

HOOK(std::time_t, time, std::time_t* copy) {
  if (!is_game(CALLER)) return real(copy);
  const std::time_t now = shown_by(CLOCK_REALTIME) / 1s;
  return copy != nullptr ? *copy = now : now;
}

HOOK(int, timespec_get, timespec* time, int base) {
  if (base != TIME_UTC || !is_game(CALLER)) return real(time, base);
  *time = to_timespec(shown_by(CLOCK_REALTIME));
  return base;
}

HOOK(int, ftime, timeb* time) {
  if (!is_game(CALLER)) return real(time);
  const Time now = shown_by(CLOCK_REALTIME);
  *time = {now / 1s, static_cast<unsigned short>(now % 1s / 1ms)};
  return 0;
}

HOOK(std::clock_t, clock) {
  return is_game(CALLER) ? read_clock() / 1us : real();
}

HOOK(std::clock_t, times, tms* spent) {
  if (!is_game(CALLER)) return real(spent);
  const std::clock_t ticks = shown_by(CLOCK_MONOTONIC) / 10ms;
  if (spent != nullptr) *spent = {.tms_utime = ticks};
  return ticks;
}

}  // namespace perfd::wrap
