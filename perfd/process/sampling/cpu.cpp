#include "perfd/process/sampling/cpu.hpp"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <tuple>

#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <sys/wait.h>

#include "perfd/support/error.hpp"

namespace perfd::sampling {

#ifdef __x86_64__

void require_known_processor() {}

std::optional<Registers> read_registers(pid_t thread) {
  user_regs_struct now{};
  if (ptrace(PTRACE_GETREGS, thread, nullptr, &now) != 0) return std::nullopt;
  const auto call = static_cast<long>(now.orig_rax), error = -static_cast<long>(now.rax);
  // The kernel's own codes for a call that is to be made again.
  constexpr long first_restart = 512, last_restart = 516;
  return Registers{
      {now.rax, now.rdx, now.rcx, now.rbx, now.rsi, now.rdi, now.rbp, now.rsp, now.r8, now.r9,
       now.r10, now.r11, now.r12, now.r13, now.r14, now.r15, now.rip},
      call >= 0 ? std::optional{call} : std::nullopt,
      call >= 0 && (error == EINTR || (error >= first_restart && error <= last_restart))};
}

long call_system(pid_t thread, Address instruction, long number, std::array<Address, 4> arguments,
                 int& signal) {
  user_regs_struct saved{};
  if (ptrace(PTRACE_GETREGS, thread, nullptr, &saved) != 0) return -errno;
  constexpr unsigned code_segment_of_64_bits = 0x33;
  if (saved.cs != code_segment_of_64_bits) throw Error{"the profiler cannot follow a 32-bit game"};
  user_regs_struct now = saved;
  now.rip = instruction;
  now.rax = number;
  // Or the kernel would first restart the call in which it was stopped.
  now.orig_rax = -1;
  std::tie(now.rdi, now.rsi, now.rdx, now.r10) = std::tuple_cat(arguments);
  ptrace(PTRACE_SETREGS, thread, nullptr, &now);
  // The step's own trap must be taken too, though another stop may come before it.
  constexpr int most_stops = 100;
  for (int status = 0, stops = 0; WSTOPSIG(status) != SIGTRAP || status >> 16 != 0; ++stops) {
    if (ptrace(PTRACE_SINGLESTEP, thread, nullptr, nullptr) != 0 ||
        waitpid(thread, &status, __WALL) != thread || !WIFSTOPPED(status))
      return -ESRCH;
    if (WSTOPSIG(status) != SIGTRAP && WSTOPSIG(status) != SIGSTOP) signal = WSTOPSIG(status);
    if (stops == most_stops || signal == SIGSYS) return -EPERM;
  }
  ptrace(PTRACE_GETREGS, thread, nullptr, &now);
  ptrace(PTRACE_SETREGS, thread, nullptr, &saved);
  return static_cast<long>(now.rax);
}

std::optional<double> timeout_of_broken_wait(const Registers& registers) {
  constexpr int result = 0, fourth_argument = 10;
  const bool is_epoll =
      registers.system_call == SYS_epoll_wait || registers.system_call == SYS_epoll_pwait;
  if (!is_epoll || static_cast<long>(registers.values[result]) != -EINTR) return std::nullopt;
  const auto ms = static_cast<int>(registers.values[fourth_argument]);
  return ms < 0 ? HUGE_VAL : ms;
}

void mend_wait(pid_t thread, bool has_timed_out) {
  constexpr long restart_unless_handled = -514;
  ptrace(PTRACE_POKEUSER, thread, offsetof(user, regs.rax),
         has_timed_out ? 0 : restart_unless_handled);
}

bool set_breakpoints(pid_t thread, std::span<const Address> addresses) {
  const auto set = [&](std::size_t number, Address value) {
    const std::size_t offset = offsetof(user, u_debugreg) + number * sizeof(Address);
    return ptrace(PTRACE_POKEUSER, thread, offset, value) == 0;
  };
  constexpr std::size_t control_register = 7;
  Address enabled = 0;
  for (std::size_t slot = 0; slot < addresses.size(); ++slot) {
    if (!set(slot, addresses[slot])) return false;
    enabled |= Address{1} << (2 * slot);
  }
  return set(control_register, enabled);
}

bool is_wait_of_launcher(long system_call) {
  constexpr std::array calls{SYS_wait4, SYS_waitid, SYS_rt_sigsuspend, SYS_rt_sigtimedwait};
  return std::ranges::count(calls, system_call) > 0;
}

const char* reason_for_wait(long system_call) {
  switch (system_call) {
    case SYS_nanosleep:
    case SYS_clock_nanosleep:
    case SYS_restart_syscall:
      return "sleep";
    case SYS_futex:
    case SYS_flock:
    case SYS_semop:
    case SYS_semtimedop:
      return "lock";
    case SYS_wait4:
    case SYS_waitid:
    case SYS_vfork:
    case SYS_clone:
    case SYS_clone3:
      return "child process";
    case SYS_ioctl:
      return "device";
    case SYS_poll:
    case SYS_ppoll:
    case SYS_select:
    case SYS_pselect6:
    case SYS_epoll_wait:
    case SYS_epoll_pwait:
    case SYS_connect:
    case SYS_recvfrom:
    case SYS_recvmsg:
    case SYS_sendto:
    case SYS_sendmsg:
      return "socket or timer";
    case SYS_read:
    case SYS_write:
      return "disk or pipe";
    default:
      return "disk";
  }
}

#else

void require_known_processor() {
  throw Error{"the profiler runs only on x86-64"};
}
std::optional<Registers> read_registers(pid_t) {
  return std::nullopt;
}
long call_system(pid_t, Address, long, std::array<Address, 4>, int&) {
  return -ENOSYS;
}
std::optional<double> timeout_of_broken_wait(const Registers&) {
  return std::nullopt;
}
void mend_wait(pid_t, bool) {}
bool set_breakpoints(pid_t, std::span<const Address>) {
  return false;
}
bool is_wait_of_launcher(long) {
  return false;
}
const char* reason_for_wait(long) {
  return "";
}

#endif

std::optional<Branch> last_branch(std::span<const unsigned char, longest_call> code, Address end) {
  std::int32_t offset = 0;
  std::memcpy(&offset, code.last<sizeof offset>().data(), sizeof offset);
  const unsigned char before = code[longest_call - 6], opcode = code[longest_call - 5];
  if (before == 0xff && (opcode == 0x15 || opcode == 0x25)) return Branch{end + offset, true};
  if (opcode == 0xe8 || opcode == 0xe9) return Branch{end + offset};
  return std::nullopt;
}

bool ends_in_call(std::span<const unsigned char, longest_call> code, bool may_be_direct) {
  if (may_be_direct && code[longest_call - 5] == 0xe8) return true;
  // FF /2, whose length follows from the way in which it addresses its operand.
  for (std::size_t at = 0; at + 1 < longest_call; ++at) {
    const unsigned mode = code[at + 1] >> 6U, operand = code[at + 1] & 7U;
    if (code[at] != 0xff || (code[at + 1] >> 3U & 7U) != 2) continue;
    const std::size_t index_bytes = mode != 3 && operand == 4 ? 1 : 0;
    const std::size_t offset_bytes = mode == 1                                  ? 1
                                     : mode == 2 || (mode == 0 && operand == 5) ? 4
                                                                                : 0;
    if (at + 2 + index_bytes + offset_bytes == longest_call) return true;
  }
  return false;
}

}  // namespace perfd::sampling
