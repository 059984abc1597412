// The ways to wait for a descriptor, which event loops also use to sleep.
#include <algorithm>
#include <array>
#include <map>
#include <span>
#include <string>

#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>

#include "game/bench/wrap/caller.hpp"
#include "game/bench/wrap/frames.hpp"
#include "game/bench/wrap/outside/touches.hpp"
#include "game/bench/wrap/time/rest.hpp"
#include "game/bench/wrap/time/stopwatch.hpp"
#include "game/bench/wrap/time/virtual_clock.hpp"
#include "game/bench/wrap/x11/events.hpp"

namespace perfd::wrap {
namespace {

using namespace std::chrono_literals;

struct Wait {
  Time timeout;
  bool has_descriptors, includes_display;
};

/// `poll_for(timeout)` makes the real call.
int wait_for(const Wait& wait, const auto& poll_for) {
  constexpr Time longest_limiter = 100ms;
  if (wait.timeout <= 0ns) return poll_for(0ns);
  if (!wait.has_descriptors && wait.timeout != never) {
    sleep_for(wait.timeout);
    return 0;
  }
  if (!is_lead()) return poll_for(wait.timeout);
  if (!wait.includes_display && (!has_shown_frame() || wait.timeout > longest_limiter)) {
    // It is waiting for an answer, which needs its real time.
    if (has_shown_frame()) touch("waited for a pipe or a socket");
    const int ready = poll_for(wait.timeout);
    if (ready == 0) sleep_for(wait.timeout);
    return ready;
  }

  const Time deadline = wait.timeout == never ? never : virtual_now() + wait.timeout;
  for (;; sleep_for(std::min(tick, deadline - virtual_now()))) {
    // A timer's thread may wake this one by way of the server.
    if (wait.includes_display) await_display();
    const int ready = poll_for(0ns);
    if (ready != 0 || virtual_now() >= deadline) return ready;
  }
}

int wait_for(std::span<pollfd> sources, Time timeout, const sigset_t* signals) {
  const bool includes_display =
      timeout > 0ns && std::ranges::any_of(sources, is_display, &pollfd::fd);
  return wait_for({timeout, !sources.empty(), includes_display}, [&](Time length) {
    const timespec limit = to_timespec(length);
    return REAL(ppoll)(sources.data(), sources.size(), length == never ? nullptr : &limit, signals);
  });
}

int wait_for(int count, std::array<fd_set*, 3> sets, Time timeout, const sigset_t* signals) {
  const auto poll_for = [&](Time length) {
    const timespec limit = to_timespec(length);
    return REAL(pselect)(count, sets[0], sets[1], sets[2], length == never ? nullptr : &limit,
                         signals);
  };
  // Games look like this in every frame, and one look needs no copy of the sets.
  if (timeout <= 0ns) return poll_for(0ns);

  const fd_set* const reading = sets[0];
  Wait wait{timeout, count > 0};
  for (int descriptor = 0; reading != nullptr && descriptor < count; ++descriptor)
    wait.includes_display |= FD_ISSET(descriptor, reading) && is_display(descriptor);

  // Each call empties the sets. A caller's may be no longer than `count` needs.
  const std::size_t bytes = sizeof(fd_mask) * ((count + NFDBITS - 1) / NFDBITS);
  std::map<fd_set*, std::string> asked;
  for (fd_set* set : sets) {
    if (set != nullptr) asked[set].assign(reinterpret_cast<const char*>(set), bytes);
  }
  return wait_for(wait, [&](Time length) {
    for (const auto& [set, bits] : asked) bits.copy(reinterpret_cast<char*>(set), bytes);
    return poll_for(length);
  });
}

int wait_for(int set, epoll_event* events, int most, Time timeout, const sigset_t* signals) {
  return wait_for({timeout, true}, [&](Time length) {
    const int limit = length == never ? -1 : static_cast<int>(length / 1ms);
    return REAL(epoll_pwait)(set, events, most, limit, signals);
  });
}

Time from_milliseconds(int timeout) {
  return timeout < 0 ? never : 1ms * timeout;
}

}  // namespace

HOOK(int, poll, pollfd* sources, nfds_t count, int timeout) {
  if (is_game(CALLER)) return wait_for({sources, count}, from_milliseconds(timeout), nullptr);
  const ShortWait perhaps = wait_of_system(CALLER);
  return real(sources, count, timeout);
}

HOOK(int, __poll_chk, pollfd* sources, nfds_t count, int timeout, std::size_t bytes) {
  if (!is_game(CALLER)) return real(sources, count, timeout, bytes);
  return wait_for({sources, count}, from_milliseconds(timeout), nullptr);
}

HOOK(int, ppoll, pollfd* sources, nfds_t count, const timespec* timeout, const sigset_t* signals) {
  if (!is_game(CALLER)) return real(sources, count, timeout, signals);
  return wait_for({sources, count}, timeout != nullptr ? to_time(*timeout) : never, signals);
}

HOOK(int, select, int count, fd_set* reading, fd_set* writing, fd_set* failing, timeval* timeout) {
  if (!is_game(CALLER)) return real(count, reading, writing, failing, timeout);
  const Time length =
      timeout != nullptr ? to_time({timeout->tv_sec, 1000 * timeout->tv_usec}) : never;
  const int ready = wait_for(count, {reading, writing, failing}, length, nullptr);
  if (ready == 0 && timeout != nullptr) *timeout = {};
  return ready;
}

HOOK(int, pselect, int count, fd_set* reading, fd_set* writing, fd_set* failing,
     const timespec* timeout, const sigset_t* signals) {
  if (!is_game(CALLER)) return real(count, reading, writing, failing, timeout, signals);
  return wait_for(count, {reading, writing, failing},
                  timeout != nullptr ? to_time(*timeout) : never, signals);
}

HOOK(int, epoll_wait, int set, epoll_event* events, int most, int timeout) {
  if (!is_game(CALLER)) return real(set, events, most, timeout);
  return wait_for(set, events, most, from_milliseconds(timeout), nullptr);
}

HOOK(int, epoll_pwait, int set, epoll_event* events, int most, int timeout,
     const sigset_t* signals) {
  if (!is_game(CALLER)) return real(set, events, most, timeout, signals);
  return wait_for(set, events, most, from_milliseconds(timeout), signals);
}

}  // namespace perfd::wrap
