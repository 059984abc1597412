// What the wrapper can see a game do, and cannot make repeat.
#include "game/bench/wrap/caller.hpp"
#include "game/bench/wrap/hook.hpp"
#include "game/bench/wrap/outside/touches.hpp"

namespace perfd::wrap {

#define HOOK_TOUCH(name, what)                                       \
  HOOK(Word, name, Word a, Word b, Word c, Word d, Word e, Word f) { \
    if (is_game(CALLER)) touch(what);                                \
    return real(a, b, c, d, e, f);                                   \
  }

HOOK_TOUCH(connect, "connected to a socket")
HOOK_TOUCH(recv, "read from a socket")
HOOK_TOUCH(recvfrom, "read from a socket")
HOOK_TOUCH(recvmsg, "read from a socket")
HOOK_TOUCH(getaddrinfo, "looked up a host")
HOOK_TOUCH(fork, "started a process")
HOOK_TOUCH(system, "ran a command")
HOOK_TOUCH(popen, "ran a command")
HOOK_TOUCH(posix_spawn, "started a process")
HOOK_TOUCH(posix_spawnp, "started a process")
HOOK_TOUCH(getppid, "asked for its parent's process id")
HOOK_TOUCH(getrusage, "asked what it has used (getrusage)")
HOOK_TOUCH(sysinfo, "asked for the machine's load and memory (sysinfo)")
HOOK_TOUCH(getloadavg, "asked for the machine's load")
HOOK_TOUCH(setitimer, "set a timer on the real clock (setitimer)")
HOOK_TOUCH(timer_settime, "set a timer on the real clock (timer_settime)")
HOOK_TOUCH(timerfd_settime, "set a timer on the real clock (timerfd_settime)")
HOOK_TOUCH(glGetQueryObjectui64v, "read a timer of the GPU's")
HOOK_TOUCH(vkGetQueryPoolResults, "read a timer or a query of the GPU's")

}  // namespace perfd::wrap
