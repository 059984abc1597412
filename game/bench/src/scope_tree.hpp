#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "spin_lock.hpp"

namespace perfd::bench::detail {

/// Numbers the scopes by their paths. Threads may search it and add to it at the same time.
class ScopeTree {
 public:
  static constexpr std::size_t capacity = 256;
  static constexpr std::size_t longest_copied_name = 63;
  /// The root is nobody's child or sibling, so its index also ends those lists.
  static constexpr std::size_t root = 0;

  enum class Name { kept, copied };

  /// Adds the child if it is new. Nothing if there is no room for it.
  std::optional<std::size_t> child(std::size_t parent, std::string_view name, Name how) noexcept;
  /// No other thread may be using the tree.
  void clear() noexcept;

  /// Scopes have the indexes 1 to `size()`.
  std::size_t size() const { return size_; }
  const char* name(std::size_t scope) const { return nodes_[scope].name.data(); }
  std::size_t parent(std::size_t scope) const { return nodes_[scope].parent; }
  std::string path(std::size_t scope) const;

 private:
  /// Once a node is in its parent's list, only `first_child` changes.
  struct Node {
    std::string_view name{};
    std::size_t parent = root;
    std::size_t next_sibling = root;
    std::atomic<std::size_t> first_child{root};
    std::array<char, longest_copied_name + 1> copy{};
  };

  std::size_t find(std::size_t parent, std::string_view name) const noexcept;

  std::array<Node, capacity + 1> nodes_{};
  std::atomic<std::size_t> size_{0};
  SpinLock adding_;
};

}  // namespace perfd::bench::detail
