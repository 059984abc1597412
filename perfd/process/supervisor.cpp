#include "perfd/process/supervisor.hpp"

#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include <fcntl.h>
#include <poll.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "perfd/process/children.hpp"

namespace perfd {
namespace {

constexpr int driver_socket = 3;
constexpr int could_not_start = 127;

/// Any other inherited descriptor could be another supervisor's socket, and would keep it open.
void keep_only_own_descriptors(const SupervisorSetup& setup) {
  std::array descriptors{setup.input, setup.output, setup.error_output, setup.driver_socket};
  for (int& descriptor : descriptors) descriptor = fcntl(descriptor, F_DUPFD, driver_socket + 1);
  for (int place = 0; place <= driver_socket; ++place) dup2(descriptors[place], place);
  closefrom(driver_socket + 1);
}

[[noreturn]] void become_command(const SupervisorSetup& setup) {
  close(driver_socket);
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  signal(SIGPIPE, SIG_DFL);
  if (setup.has_fixed_addresses) personality(ADDR_NO_RANDOMIZE);
  if (setup.gains_no_privileges) prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);

  const bool entered = chdir(setup.directory) == 0;
  if (entered) execvpe(setup.arguments[0], setup.arguments, setup.environment);
  for (const char* part :
       {entered ? setup.arguments[0] : setup.directory, ": ", strerrordesc_np(errno), "\n"}) {
    if (write(STDERR_FILENO, part, std::strlen(part)) < 0) break;
  }
  std::_Exit(could_not_start);
}

/// Returns when the command has ended, the driver is gone, or someone asks the supervisor to stop.
int wait_for_the_end(pid_t command, bool includes_background) {
  sigset_t watched;
  sigemptyset(&watched);
  for (const int number : {SIGCHLD, SIGTERM, SIGINT, SIGHUP}) sigaddset(&watched, number);
  std::array<pollfd, 2> sources{
      {{driver_socket, POLLIN, 0}, {signalfd(-1, &watched, 0), POLLIN, 0}}};

  for (bool has_succeeded = false;;) {
    int status = 0;
    pid_t ended = 0;
    while ((ended = waitpid(-1, &status, WNOHANG)) > 0) {
      if (ended == command && (status != 0 || !includes_background)) return status;
      has_succeeded |= ended == command;
    }
    // None is left.
    if (ended < 0 && has_succeeded) return status;
    if (poll(sources.data(), sources.size(), -1) <= 0) continue;
    signalfd_siginfo received{};
    if (sources[0].revents != 0 || read(sources[1].fd, &received, sizeof received) < 0 ||
        received.ssi_signo != SIGCHLD) {
      return W_EXITCODE(0, SIGKILL);
    }
  }
}

/// A daemon, which leads a session of its own, is sent `for_daemons`.
void signal_children(int for_daemons) {
  for_each_child(getpid(), [&](pid_t child) {
    kill(child, getsid(child) == child ? for_daemons : SIGKILL);
    kill(child, SIGCONT);
  });
}

/// As each generation dies, its orphans become our children. Daemons get a moment to save their
/// work first: a Wine prefix is broken for good if its first wineserver is killed.
void end_descendants() {
  sigset_t child_ended;
  sigemptyset(&child_ended);
  sigaddset(&child_ended, SIGCHLD);
  constexpr timespec pause{.tv_nsec = 50'000'000};
  for (int pauses_left = 20;;) {
    signal_children(pauses_left > 0 ? SIGTERM : SIGKILL);
    const pid_t ended = waitpid(-1, nullptr, WNOHANG);
    if (ended < 0) return;
    if (ended == 0 && sigtimedwait(&child_ended, nullptr, &pause) < 0) --pauses_left;
  }
}

}  // namespace

void become_supervisor(const SupervisorSetup& setup) noexcept {
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, nullptr);
  // Out of reach of Ctrl-C and of `killall perfctl`, which would leave nobody to clean up.
  setsid();
  prctl(PR_SET_NAME, "supervisor");
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  // The game is stopped and continued at every turn; that must not wake the supervisor.
  struct sigaction on_child{};
  on_child.sa_flags = SA_NOCLDSTOP;
  sigaction(SIGCHLD, &on_child, nullptr);
  keep_only_own_descriptors(setup);

  const pid_t command = fork();
  if (command == 0) become_command(setup);
  int status = W_EXITCODE(could_not_start, 0);
  if (command > 0) {
    status = wait_for_the_end(command, setup.includes_background);
    kill(-command, SIGKILL);
  }
  end_descendants();

  send(driver_socket, &status, sizeof status, MSG_NOSIGNAL);
  // At `_exit`, ThreadSanitizer would take the driver's finished threads for leaks of ours.
  std::_Exit(0);
}

}  // namespace perfd
