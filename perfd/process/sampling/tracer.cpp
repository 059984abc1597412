#include "perfd/process/sampling/tracer.hpp"

#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>

#include <sys/ptrace.h>
#include <sys/wait.h>

#include "perfd/process/process_tree.hpp"
#include "perfd/support/error.hpp"

namespace perfd::sampling {
namespace {

constexpr long trace_options = PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |
                               PTRACE_O_TRACEEXEC | PTRACE_O_TRACEEXIT;

pid_t read_status(pid_t thread, std::string_view field) {
  std::ifstream status{fmt::format("/proc/{}/status", thread)};
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(field)) return std::stoi(line.substr(field.size()));
  }
  return 0;
}

/// False if it has ended, or if we were given it as its parent's new thread.
bool seize(pid_t thread) {
  if (ptrace(PTRACE_SEIZE, thread, nullptr, trace_options) == 0) return true;
  const int error = errno;
  // One that has ended but is not yet reaped refuses too, and has no memory.
  if (read_status(thread, "TracerPid:") == gettid() || read_status(thread, "VmSize:") == 0)
    return false;
  throw Error{
      "ptrace is not allowed here ({}); in a container, add --cap-add SYS_PTRACE, and "
      "elsewhere set kernel.yama.ptrace_scope to 1 or less",
      std::strerror(error)};
}

}  // namespace

Tracer::Tracer(std::span<const pid_t> processes, Modules& modules) : modules_{modules} {
  require_known_processor();
  for (const pid_t process : processes) {
    for (const pid_t thread : threads_of(process)) {
      if (seize(thread)) follow(thread);
    }
  }
  interrupt_all();
}

TracedThread& Tracer::follow(pid_t id) {
  const auto [entry, is_new] =
      threads_.try_emplace(id, TracedThread{.id = id, .number = followed_});
  TracedThread& thread = entry->second;
  if (!is_new) return thread;
  ++followed_;
  const pid_t process = thread.process = read_status(id, "Tgid:");
  thread.space = spaces_[process].lock();
  if (!thread.space) spaces_[process] = thread.space = std::make_shared<AddressSpace>(id, modules_);
  return thread;
}

void Tracer::interrupt(const TracedThread& thread) {
  ptrace(PTRACE_INTERRUPT, thread.id, nullptr, nullptr);
}

void Tracer::interrupt_all() {
  for (const auto& [id, thread] : threads_) interrupt(thread);
}

TracedThread* Tracer::next_stop() {
  int status = 0;
  const pid_t id = waitpid(-1, &status, __WALL | __WNOTHREAD);
  if (id < 0) {
    is_finished_ = errno == ECHILD;
    if (is_finished_) threads_.clear();
    return nullptr;
  }
  const int event = status >> 16;
  if (!WIFSTOPPED(status) || event == PTRACE_EVENT_EXIT) {
    // A main thread that ends before the others would never be heard of again.
    if (WIFSTOPPED(status)) ptrace(PTRACE_CONT, id, nullptr, nullptr);
    threads_.erase(id);
    return nullptr;
  }
  TracedThread& thread = follow(id);
  if (event == PTRACE_EVENT_EXEC) {
    spaces_[id] = thread.space = std::make_shared<AddressSpace>(id, modules_);
    // Whichever thread it was, it now has the process's id.
    unsigned long former = id;
    ptrace(PTRACE_GETEVENTMSG, id, nullptr, &former);
    if (static_cast<pid_t>(former) != id) threads_.erase(static_cast<pid_t>(former));
  }
  thread.is_stopped = true;
  thread.is_in_call = event != 0 && event != PTRACE_EVENT_STOP;
  thread.has_ticked = event == 0 && WSTOPSIG(status) == SIGSTOP;
  thread.signal = event == 0 && !thread.has_ticked ? WSTOPSIG(status) : 0;
  return &thread;
}

TracedThread& Tracer::await_stop(pid_t process) {
  for (;; next_stop()) {
    bool is_alive = false;
    for (auto& [id, thread] : threads_) {
      if (thread.process != process) continue;
      if (thread.is_stopped && !thread.is_in_call) return thread;
      is_alive = true;
      if (!thread.is_stopped) continue;
      interrupt(thread);
      resume(thread);
    }
    if (!is_alive) throw Error{"the game ended as the profiler began"};
  }
}

void Tracer::resume(TracedThread& thread) {
  thread.is_stopped = false;
  ptrace(PTRACE_CONT, thread.id, nullptr, static_cast<long>(std::exchange(thread.signal, 0)));
}

}  // namespace perfd::sampling
