#include "perfd/explain/profile/call_tree.hpp"

#include <algorithm>
#include <map>

namespace perfd {
namespace {

struct Branch {
  CallNode call;
  std::map<FunctionId, Branch> children;
  /// In the head.
  std::map<int, double> by_line;

  double size() const { return std::max(call.base, call.head); }

  void add(const Stack& stack, double base, double head) {
    Branch* branch = this;
    for (const StackFrame* frame : stack) {
      branch = &branch->children[frame->function];
      branch->call.kind = frame->kind;
      branch->call.base += base;
      branch->call.head += head;
      branch->by_line[frame->line] += head;
    }
  }

  void list_sizes(std::vector<double>& sizes) const {
    for (const auto& [function, child] : children) {
      sizes.push_back(child.size());
      child.list_sizes(sizes);
    }
  }

  void flatten(std::size_t depth, double too_small, std::vector<CallNode>& nodes) const {
    for (const auto& [function, child] : children) {
      if (child.size() <= too_small) continue;
      CallNode& node = nodes.emplace_back(child.call);
      node.depth = depth;
      node.function = function;
      node.line =
          std::ranges::max_element(child.by_line, {}, [](auto& one) { return one.second; })->first;
      child.flatten(depth + 1, too_small, nodes);
    }
  }
};

}  // namespace

std::vector<CallNode> call_tree(std::span<const SampledFrame> frames,
                                const std::set<FunctionId>& changed) {
  std::map<const Stack*, std::pair<double, double>> amounts;
  for (const SampledFrame& frame : frames) {
    for (const StackSample& sample : frame.base) amounts[sample.stack].first += sample.amount;
    for (const StackSample& sample : frame.head) amounts[sample.stack].second += sample.amount;
  }
  Branch root;
  for (const auto& [stack, sums] : amounts)
    root.add(*stack, sums.first / frames.size(), sums.second / frames.size());

  std::vector<double> sizes;
  root.list_sizes(sizes);
  std::ranges::sort(sizes, std::greater{});
  std::vector<CallNode> nodes;
  root.flatten(0, sizes.size() > max_call_nodes ? sizes[max_call_nodes] : 0, nodes);
  for (CallNode& node : nodes) node.changed = changed.contains(node.function);
  return nodes;
}

}  // namespace perfd
