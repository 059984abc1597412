#include "profiler.hpp"

#include <cstring>

#include "perfd/scope.hpp"

namespace perfd::bench::detail {

void enter_scope(Profiler& profiler, const char* name) noexcept {
  profiler.enter(name);
}

void leave_scope(Profiler& profiler) noexcept {
  profiler.leave();
}

void Profiler::enter(const char* name) noexcept {
  const std::size_t child = dropped_depth_ == 0 ? child_named(name) : root;
  if (child == root) {
    overflowed_ = true;
    ++dropped_depth_;
    return;
  }
  current_ = child;
  ++nodes_[child].calls;
  nodes_[child].entered_at = Clock::now();
}

void Profiler::leave() noexcept {
  if (dropped_depth_ > 0) {
    --dropped_depth_;
    return;
  }
  Node& node = nodes_[current_];
  node.elapsed += Clock::now() - node.entered_at;
  current_ = node.parent;
}

void Profiler::start_frame() noexcept {
  for (std::size_t index = 0; index < used_; ++index) {
    nodes_[index].elapsed = {};
    nodes_[index].calls = 0;
  }
}

std::string Profiler::path(std::size_t scope) const {
  const Node& node = nodes_[scope];
  return is_top_level(scope) ? node.name : path(node.parent) + '/' + node.name;
}

std::size_t Profiler::child_named(const char* name) noexcept {
  Node& parent = nodes_[current_];
  for (std::size_t child = parent.first_child; child != root; child = nodes_[child].next_sibling) {
    // Equal literals in two source files need not share an address.
    if (nodes_[child].name == name || std::strcmp(nodes_[child].name, name) == 0) return child;
  }
  if (used_ == nodes_.size()) return root;
  nodes_[used_] = {name, current_, root, parent.first_child, {}, {}, 0};
  parent.first_child = used_;
  return used_++;
}

}  // namespace perfd::bench::detail
