#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "perfd/process/sampling/address_space.hpp"

namespace perfd::sampling {

struct TracedThread {
  pid_t id = 0, process = 0;
  /// Counted in the order in which they were started.
  std::size_t number = 0;
  std::shared_ptr<AddressSpace> space;
  /// Whether it has been handed out by `next_stop`, and not resumed.
  bool is_stopped = false;
  /// Whether that was in the midst of starting a thread or a program.
  bool is_in_call = false;
  /// Whether that was for SIGSTOP, which is how timers and the driver ask for a look at it.
  bool has_ticked = false;
  /// Any other signal that stopped it, to be delivered when it goes on.
  int signal = 0;
};

/// Follows every thread of some processes, and of those that they start, with ptrace. That needs no
/// privilege, works for static programs, and runs no code of ours in the game.
///
/// Use it from one thread, which has no children. When that thread ends, the game goes on untraced.
class Tracer {
 public:
  /// Interrupts them all. Throws if the system does not allow it.
  Tracer(std::span<const pid_t> processes, Modules& modules);

  std::map<pid_t, TracedThread>& threads() { return threads_; }
  /// Whether all have ended, and their parents have been told.
  bool is_finished() const { return is_finished_; }

  /// It will stop before it runs any more of its own code.
  static void interrupt(const TracedThread& thread);
  /// One that is stopped will stop again as soon as it is resumed.
  void interrupt_all();
  /// Waits for a thread to stop, for whatever reason. Null if one has ended instead.
  TracedThread* next_stop();
  /// Stops one of the process's threads, outside any system call.
  TracedThread& await_stop(pid_t process);
  static void resume(TracedThread& thread);

 private:
  TracedThread& follow(pid_t id);

  Modules& modules_;
  std::map<pid_t, TracedThread> threads_;
  /// By process.
  std::map<pid_t, std::weak_ptr<AddressSpace>> spaces_;
  std::size_t followed_ = 0;
  bool is_finished_ = false;
};

}  // namespace perfd::sampling
