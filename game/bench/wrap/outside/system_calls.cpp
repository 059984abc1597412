// What runtimes ask of the kernel through `syscall`, so as not to need a recent C library.
#include <linux/futex.h>
#include <sys/syscall.h>

#include "game/bench/wrap/caller.hpp"
#include "game/bench/wrap/outside/random.hpp"
#include "game/bench/wrap/time/clocks.hpp"
#include "game/bench/wrap/time/stopwatch.hpp"
#include "game/bench/wrap/time/virtual_clock.hpp"

namespace perfd::wrap {

HOOK(long, syscall, long number, void* a, void* b, Word c, const timespec* d, Word e, Word f) {
  const bool has_deadline = number == SYS_futex && d != nullptr &&
                            (reinterpret_cast<Word>(b) & FUTEX_CMD_MASK) == FUTEX_WAIT_BITSET;
  const bool is_ours = number == SYS_getrandom || number == SYS_clock_gettime || has_deadline;
  if (!is_ours || !is_game(CALLER)) return real(number, a, b, c, d, e, f);

  if (number == SYS_getrandom) {
    fill_random(a, reinterpret_cast<Word>(b));
    return reinterpret_cast<long>(b);
  }
  if (number == SYS_clock_gettime) {
    const auto clock = static_cast<clockid_t>(reinterpret_cast<Word>(a));
    *static_cast<timespec*>(b) = to_timespec(origin_of(clock) + read_clock());
    return 0;
  }
  // Such a wait takes real time. If it runs out, the game must find that its own time has, too.
  const clockid_t clock =
      (reinterpret_cast<Word>(b) & FUTEX_CLOCK_REALTIME) != 0 ? CLOCK_REALTIME : CLOCK_MONOTONIC;
  const Time deadline = to_time(*d) - origin_of(clock);
  const timespec until = real_deadline(deadline, clock);
  const long result = real(number, a, b, c, &until, e, f);
  if (result == 0 || errno != ETIMEDOUT) return result;
  if (is_lead()) Sleep{deadline}.wait();
  errno = ETIMEDOUT;
  return result;
}

}  // namespace perfd::wrap
