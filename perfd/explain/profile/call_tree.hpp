#pragma once

#include <set>
#include <span>
#include <vector>

#include "perfd/model/profile.hpp"

namespace perfd {

constexpr std::size_t max_call_nodes = 2000;

/// Merges the stacks that call the same functions, whatever the lines. Where there would be too
/// many nodes, the smallest are left in their parents.
std::vector<CallNode> call_tree(std::span<const SampledFrame> frames,
                                const std::set<FunctionId>& changed);

}  // namespace perfd
