// All that the profiler knows of the processor, which is x86-64. On any other, it does not start.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include <sys/types.h>

namespace perfd::sampling {

using Address = std::uint64_t;

/// By DWARF's numbers.
struct Registers {
  static constexpr int frame_pointer = 6, stack_pointer = 7, instruction_pointer = 16, count = 17;

  std::array<Address, count> values{};
  /// If the thread was stopped in one, or on its way back from one.
  std::optional<long> system_call;
  /// Whether that call was waiting, and has only been interrupted.
  bool was_asleep = false;

  Address pc() const { return values[instruction_pointer]; }
  Address sp() const { return values[stack_pointer]; }
  /// At a function's first instruction. Counted from 0, up to 2.
  Address argument(std::size_t index) const { return values.at(std::array{5, 4, 1}.at(index)); }
};

/// Throws on a processor that this file does not know.
void require_known_processor();

// Each thread here is stopped, and traced by the caller.

std::optional<Registers> read_registers(pid_t thread);

constexpr std::string_view system_call_instruction = "\x0f\x05";
/// Has it make a call by the instruction at that address, and puts it back as it was. Returns what
/// the kernel did. If a signal other than SIGSTOP comes meanwhile, that is left in `signal`.
long call_system(pid_t thread, Address instruction, long number, std::array<Address, 4> arguments,
                 int& signal);

/// The kernel resumes most waits after a stop, but ends epoll's with EINTR. For one so ended, this
/// gives its timeout in ms.
std::optional<double> timeout_of_broken_wait(const Registers& registers);
/// Has such a wait begin again, or else end as if its time had run out.
void mend_wait(pid_t thread, bool has_timed_out);

constexpr std::size_t max_breakpoints = 4;
/// In the debug registers, so that no code is patched, and no thread can slip past one.
bool set_breakpoints(pid_t thread, std::span<const Address> addresses);

constexpr std::size_t longest_call = 7;
bool ends_in_call(std::span<const unsigned char, longest_call> code, bool may_be_direct);

/// Where the call or the jump leads that these bytes end with, or which word says so.
struct Branch {
  Address target = 0;
  bool is_through_pointer = false;
};
/// `end` is the address after the bytes. Nothing if the target is not in the instruction.
std::optional<Branch> last_branch(std::span<const unsigned char, longest_call> code, Address end);
/// How far into a stub of the procedure linkage table its jump ends, in each layout that linkers
/// use.
constexpr std::array stub_jump_ends{6, 7, 10, 11};

/// Whether it is one in which a shell, or the like, waits for the command that it has started.
bool is_wait_of_launcher(long system_call);
/// What a thread that sleeps in this system call is waiting for.
const char* reason_for_wait(long system_call);

}  // namespace perfd::sampling
