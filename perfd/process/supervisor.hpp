// A supervisor is a small process between the driver and each command. It adopts whatever the
// command leaves behind, and kills it all once the command ends or the driver lets go of their
// socket. The kernel closes that socket however the driver dies, even by `kill -9`; a suspended
// game would never notice the end of its own input.
#pragma once

namespace perfd {

/// Prepared before the fork, because a child of a threaded process must not allocate.
struct SupervisorSetup {
  char* const* arguments;
  char* const* environment;
  const char* directory;
  int input, output, error_output;
  /// Receives the command's wait status, as an int, once every descendant is gone.
  int driver_socket;
  bool has_fixed_addresses, gains_no_privileges, includes_background;
};

/// Call in a new child process.
[[noreturn]] void become_supervisor(const SupervisorSetup& setup) noexcept;

}  // namespace perfd
