// What a profiler sees: stacks, and how much was spent in each.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace perfd {

/// What a profile counts, in each frame.
enum class Resource { time, allocations, allocated_kb };
constexpr auto spellings_of(Resource) {
  return std::array{"ms", "allocations", "kB"};
}

enum class CodeKind { thread, game, library, wait };
constexpr auto spellings_of(CodeKind) {
  return std::array{"thread", "game", "library", "wait"};
}

/// A function, as two builds can both know it.
struct FunctionId {
  std::string name;
  /// Relative if it is in the repository, and empty if it is not known.
  std::string file;

  bool is_in_repository() const { return !file.empty() && !file.starts_with('/'); }
  auto operator<=>(const FunctionId&) const = default;
};

/// One level of a stack. A thread is its first, and a wait its last.
struct StackFrame {
  FunctionId function;
  CodeKind kind = CodeKind::library;
  /// The line being run, and those on which the function begins and ends. 0 if not known.
  int line = 0, first_line = 0, last_line = 0;

  auto operator<=>(const StackFrame&) const = default;
};

/// Outermost first, and never empty.
using Stack = std::vector<const StackFrame*>;

/// The frame that answers for a stack: the innermost of the game's own, or else the first library.
std::size_t owner_of(const Stack& stack);

/// Keeps each frame and each stack once, at an address that lasts.
class StackTable {
 public:
  static constexpr std::size_t max_depth = 128;
  static constexpr std::size_t max_stacks = 100'000;
  static constexpr std::size_t max_name_bytes = 300;

  StackTable() = default;
  StackTable(StackTable&&) = default;
  StackTable& operator=(StackTable&&) = default;

  const StackFrame* add(StackFrame frame);
  /// Too deep a stack loses its outer calls. Once the table is full, so does any new one.
  const Stack* add(Stack stack);
  const std::set<StackFrame>& frames() const { return frames_; }

 private:
  std::set<StackFrame> frames_;
  std::set<Stack> stacks_;
};

/// What a thread was doing for the frame.
enum class Activity {
  /// The thread that plays the frames was running, or waiting while nothing else ran.
  leading,
  /// Another was running.
  helping,
  /// The first was waiting while another ran, so this time is counted twice.
  awaiting_help
};

struct StackSample {
  const Stack* stack = nullptr;
  /// Of the resource.
  double amount = 0;
  Activity activity = Activity::leading;
  /// Whether it fell in the phase of the frame that is in question, if one is.
  bool is_in_phase = true;
};

/// One frame, as each build played it. A build that plays alone is the head.
struct SampledFrame {
  std::size_t round = 0, index = 0;
  std::vector<StackSample> base, head;
};

struct Sampling {
  StackTable table;
  std::vector<SampledFrame> frames;
  /// By what fraction a function's cost differs from one process to the next, for no reason of its
  /// own. Absent if every use of the resource was counted, and not sampled.
  std::optional<double> spread;
};

}  // namespace perfd
