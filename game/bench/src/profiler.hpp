#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <string>

namespace perfd::bench::detail {

using Clock = std::chrono::steady_clock;

inline double milliseconds(Clock::duration duration) {
  return std::chrono::duration<double, std::milli>{duration}.count();
}

/// The tree of scopes that a scene has entered, with their time in the current frame.
class Profiler {
 public:
  static constexpr std::size_t capacity = 256;

  void enter(const char* name) noexcept;
  void leave() noexcept;
  /// Zeroes the times and calls. The tree stays, so a scope keeps its index from frame to frame.
  void start_frame() noexcept;

  /// Scopes have the indexes 1 to `scope_count()`.
  std::size_t scope_count() const { return used_ - 1; }
  bool overflowed() const { return overflowed_; }
  bool is_top_level(std::size_t scope) const { return nodes_[scope].parent == root; }
  double elapsed_ms(std::size_t scope) const { return milliseconds(nodes_[scope].elapsed); }
  int calls(std::size_t scope) const { return nodes_[scope].calls; }
  const char* name(std::size_t scope) const { return nodes_[scope].name; }
  /// 0 for a top-level scope.
  std::size_t parent(std::size_t scope) const { return nodes_[scope].parent; }
  std::string path(std::size_t scope) const;

 private:
  /// The root is nobody's child or sibling, so its index also ends those lists.
  static constexpr std::size_t root = 0;

  struct Node {
    const char* name = "";
    std::size_t parent = root;
    std::size_t first_child = root;
    std::size_t next_sibling = root;
    Clock::time_point entered_at;
    Clock::duration elapsed{};
    int calls = 0;
  };

  std::size_t child_named(const char* name) noexcept;

  std::array<Node, capacity + 1> nodes_;
  std::size_t used_ = 1;
  std::size_t current_ = root;
  /// How many open scopes found no room in the tree.
  std::size_t dropped_depth_ = 0;
  bool overflowed_ = false;
};

}  // namespace perfd::bench::detail
