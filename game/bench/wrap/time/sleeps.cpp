// The ways to sleep, and to wait for another thread.
#include <cerrno>

#include <pthread.h>

#include "game/bench/wrap/caller.hpp"
#include "game/bench/wrap/time/clocks.hpp"
#include "game/bench/wrap/time/rest.hpp"
#include "game/bench/wrap/time/stopwatch.hpp"
#include "game/bench/wrap/time/virtual_clock.hpp"

namespace perfd::wrap {
namespace {

/// A condition variable keeps its clock to itself. The date is by far the larger number.
clockid_t clock_of(const timespec& deadline) {
  return to_time(deadline) > origin_of(CLOCK_REALTIME) / 2 ? CLOCK_REALTIME : CLOCK_MONOTONIC;
}

int wait_on(pthread_cond_t* condition, pthread_mutex_t* mutex, Time deadline) {
  struct Unlocked {
    pthread_mutex_t* mutex;
    // Also when the thread is cancelled.
    ~Unlocked() { pthread_mutex_lock(mutex); }
  };
  Sleep sleep{deadline, condition};
  pthread_mutex_unlock(mutex);
  const Unlocked until_woken{mutex};
  return sleep.wait() ? 0 : ETIMEDOUT;
}

int wait_on(sem_t* semaphore, Time deadline) {
  for (bool has_time = true;;) {
    Sleep sleep{deadline, semaphore};
    if (sem_trywait(semaphore) == 0) return 0;
    if (!has_time) break;
    has_time = sleep.wait();
  }
  errno = ETIMEDOUT;
  return -1;
}

bool waits_for_timer(const void* object, const void* caller) {
  return is_driven_by_timer(object) && is_game(caller) && is_lead();
}

}  // namespace

HOOK(int, nanosleep, const timespec* length, timespec* left) {
  if (!is_game(CALLER)) return real(length, left);
  sleep_for(to_time(*length));
  return 0;
}

HOOK(int, clock_nanosleep, clockid_t clock, int flags, const timespec* time, timespec* left) {
  if (!is_game(CALLER)) return real(clock, flags, time, left);
  const Time from = (flags & TIMER_ABSTIME) != 0 ? -origin_of(clock) : virtual_now();
  Sleep{from + to_time(*time)}.wait();
  return 0;
}

HOOK(int, thrd_sleep, const timespec* length, timespec* left) {
  if (!is_game(CALLER)) return real(length, left);
  sleep_for(to_time(*length));
  return 0;
}

HOOK(int, usleep, useconds_t microseconds) {
  if (!is_game(CALLER)) return real(microseconds);
  sleep_for(std::chrono::microseconds{microseconds});
  return 0;
}

HOOK(unsigned, sleep, unsigned seconds) {
  if (!is_game(CALLER)) return real(seconds);
  sleep_for(std::chrono::seconds{seconds});
  return 0;
}

HOOK(int, pthread_cond_clockwait, pthread_cond_t* condition, pthread_mutex_t* mutex,
     clockid_t clock, const timespec* time) {
  const Time deadline = to_time(*time) - origin_of(clock);
  if (is_game(CALLER)) return wait_on(condition, mutex, deadline);
  // The C++ library reads the clock for the system too, and in the game's threads it gets the
  // game's.
  const bool is_virtual =
      role == Role::game && abs(deadline - virtual_now()) < abs(to_time(*time) - real_time(clock));
  const timespec until = is_virtual ? real_deadline(deadline, clock) : *time;
  return real(condition, mutex, clock, &until);
}

HOOK(int, pthread_cond_timedwait, pthread_cond_t* condition, pthread_mutex_t* mutex,
     const timespec* time) {
  if (!is_game(CALLER)) return real(condition, mutex, time);
  return wait_on(condition, mutex, to_time(*time) - origin_of(clock_of(*time)));
}

HOOK(int, pthread_cond_wait, pthread_cond_t* condition, pthread_mutex_t* mutex) {
  if (waits_for_timer(condition, CALLER)) return wait_on(condition, mutex, never);
  const ShortWait perhaps = wait_of_system(CALLER);
  return real(condition, mutex);
}

HOOK(int, pthread_cond_signal, pthread_cond_t* condition) {
  wake_waiters(condition);
  return real(condition);
}

HOOK(int, pthread_cond_broadcast, pthread_cond_t* condition) {
  wake_waiters(condition);
  return real(condition);
}

HOOK(int, sem_clockwait, sem_t* semaphore, clockid_t clock, const timespec* time) {
  if (!is_game(CALLER)) return real(semaphore, clock, time);
  return wait_on(semaphore, to_time(*time) - origin_of(clock));
}

HOOK(int, sem_timedwait, sem_t* semaphore, const timespec* time) {
  if (!is_game(CALLER)) return real(semaphore, time);
  return wait_on(semaphore, to_time(*time) - origin_of(CLOCK_REALTIME));
}

HOOK(int, sem_wait, sem_t* semaphore) {
  return waits_for_timer(semaphore, CALLER) ? wait_on(semaphore, never) : real(semaphore);
}

HOOK(int, sem_post, sem_t* semaphore) {
  const int result = real(semaphore);
  wake_waiters(semaphore);
  return result;
}

HOOK(int, pthread_join, pthread_t thread, void** result) {
  const int error = real(thread, result);
  // It may have slept on ahead of the clock, and the lead has then waited that long.
  if (const Time end = threads().ended_at; is_game(CALLER) && is_lead() && end > virtual_now())
    Sleep{end}.wait();
  return error;
}

HOOK(int, pthread_mutex_timedlock, pthread_mutex_t* mutex, const timespec* time) {
  if (!is_game(CALLER)) return real(mutex, time);
  const timespec until = real_deadline(to_time(*time) - origin_of(CLOCK_REALTIME), CLOCK_REALTIME);
  return real(mutex, &until);
}

}  // namespace perfd::wrap
