// What the wrapper can see a game do, and cannot make repeat.
#include "game/bench/wrap/caller.hpp"
#include "game/bench/wrap/hook.hpp"
#include "game/bench/wrap/outside/touches.hpp"

namespace perfd::wrap {

namespace {

void ask_outside(const char* what) {
  touch(what);
  note_asking_outside();
}

}  // namespace

#define HOOK_NOTED(name, note)                                       \
  HOOK(Word, name, Word a, Word b, Word c, Word d, Word e, Word f) { \
    if (is_game(CALLER)) (note);                                     \
    return real(a, b, c, d, e, f);                                   \
  }
#define HOOK_TOUCH(name, what) HOOK_NOTED(name, touch(what))

HOOK_NOTED(connect, ask_outside("connected to a socket"))
HOOK_NOTED(fork, ask_outside("started a process"))
HOOK_NOTED(system, ask_outside("ran a command"))
HOOK_NOTED(popen, ask_outside("ran a command"))
HOOK_NOTED(posix_spawn, ask_outside("started a process"))
HOOK_NOTED(posix_spawnp, ask_outside("started a process"))
HOOK_TOUCH(recv, "read from a socket")
HOOK_TOUCH(recvfrom, "read from a socket")
HOOK_TOUCH(recvmsg, "read from a socket")
HOOK_TOUCH(getaddrinfo, "looked up a host")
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
