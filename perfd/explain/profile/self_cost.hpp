#pragma once

#include <map>
#include <set>
#include <span>

#include "perfd/model/stacks.hpp"
#include "perfd/stats/statistics.hpp"

namespace perfd {

/// All that the samples say of one function. The amounts are for one frame.
struct SelfCost {
  CodeKind kind = CodeKind::library;
  double base = 0, head = 0;
  /// Of head minus base.
  Estimate change;
  /// The parts of that change that other threads made, and that were waits for them.
  double helping = 0, awaiting_help = 0;
  /// Of each stack that it answers for, in the base and in the head.
  std::map<const Stack*, std::pair<double, double>> by_stack;
};

/// `spread` is the sampling's.
std::map<FunctionId, SelfCost> self_costs(std::span<const SampledFrame> frames,
                                          std::optional<double> spread);

/// Of head minus base, in all the functions together.
Estimate total_change(std::span<const SampledFrame> frames);

}  // namespace perfd
