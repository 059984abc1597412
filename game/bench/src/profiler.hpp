#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "scope_tree.hpp"
#include "stopwatch.hpp"
#include "tickets.hpp"

namespace perfd::bench::detail {

/// Times the scopes of every thread, frame by frame. It never allocates.
class Profiler {
 public:
  // For any thread, at any time. <perfd/bench.h> has the rules.

  bool is_on() const noexcept { return tickets_.is_issuing(); }
  Ticket begin(const char* path) noexcept;
  void end(Ticket ticket) noexcept;
  void detach(Ticket ticket) noexcept;

  // The rest is for the thread that plays the frames.

  /// A C++ `Scope`: its name is a literal, and it holds no ticket.
  void enter_block(const char* name) noexcept;
  void leave_block() noexcept;

  /// Forgets every scope and mistake. From then on, a scope keeps its index from frame to frame.
  void turn_on() noexcept;
  void turn_off() noexcept { tickets_.close(); }

  void begin_frame() noexcept;
  /// Moves this thread to the scope at this whole path, such as a phase.
  void begin_section(const char* path) noexcept;
  void end_frame() noexcept;

  const ScopeTree& tree() const { return tree_; }
  /// Of the last ended frame.
  double elapsed_ms(std::size_t scope) const { return milliseconds(laps_[scope].elapsed); }
  int calls(std::size_t scope) const { return laps_[scope].calls; }
  /// The first thing that the game did wrong, to follow the scene's name. Empty if there is none.
  std::string mistake() const;

 private:
  enum class Mistake { none, too_many, too_many_open, bad_name, not_open, left_open, piling_up };

  template <typename Find>
  Ticket open(Find find, bool is_block) noexcept;
  std::optional<std::size_t> follow(std::optional<std::size_t> from,
                                    std::string_view path) noexcept;
  void note(Mistake mistake, std::size_t scope = 0, std::size_t outer = 0) noexcept;

  /// So that threads in different scopes do not fight over a cache line.
  struct alignas(64) SpacedStopwatch : Stopwatch {};

  Tickets tickets_;
  std::array<SpacedStopwatch, ScopeTree::capacity + 1> stopwatches_{};
  std::array<Stopwatch::Lap, ScopeTree::capacity + 1> laps_{};
  ScopeTree tree_;
  std::atomic<unsigned> frame_{0};
  Ticket section_ = 0;
  /// How many open blocks found no room.
  std::size_t dropped_blocks_ = 0;

  struct Note {
    Mistake mistake = Mistake::none;
    std::size_t scope = 0;
    std::size_t outer = 0;
  };
  Note first_note_{};
  mutable SpinLock noting_;
};

/// The one that a `Recorder` uses. It is never destroyed, since a worker may outlive anything.
extern Profiler shared_profiler;

}  // namespace perfd::bench::detail
