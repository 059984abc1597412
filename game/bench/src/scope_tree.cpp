#include "scope_tree.hpp"

#include <mutex>

namespace perfd::bench::detail {

std::optional<std::size_t> ScopeTree::child(std::size_t parent, std::string_view name,
                                            Name how) noexcept {
  if (const std::size_t found = find(parent, name); found != root) return found;

  const std::lock_guard guard{adding_};
  // Another thread may have added it meanwhile.
  if (const std::size_t found = find(parent, name); found != root) return found;
  if (size_ == capacity) return std::nullopt;
  const std::size_t added = size_ + 1;
  Node& node = nodes_[added];
  if (how == Name::copied) {
    node.copy = {};
    name = {node.copy.data(), name.copy(node.copy.data(), longest_copied_name)};
  }
  node.name = name;
  node.parent = parent;
  node.next_sibling = nodes_[parent].first_child;
  node.first_child = root;
  size_ = added;
  nodes_[parent].first_child = added;
  return added;
}

void ScopeTree::clear() noexcept {
  nodes_[root].first_child = root;
  size_ = 0;
}

std::string ScopeTree::path(std::size_t scope) const {
  const Node& node = nodes_[scope];
  return (node.parent == root ? "" : path(node.parent) + '/').append(node.name);
}

std::size_t ScopeTree::find(std::size_t parent, std::string_view name) const noexcept {
  std::size_t scope = nodes_[parent].first_child;
  while (scope != root && nodes_[scope].name != name) scope = nodes_[scope].next_sibling;
  return scope;
}

}  // namespace perfd::bench::detail
