// Splitting a suite among several gates, and joining what they measured.
#pragma once

#include <map>
#include <span>
#include <string_view>

#include "perfd/model/run.hpp"

namespace perfd {

constexpr int max_shards = 100;

/// Reads `2/4`.
Shard parse_shard(std::string_view text);

/// The number of each case's shard. A ladder stays whole, since some metrics need all its rungs.
/// Every shard works this out alone, so it depends on nothing but the set of cases.
std::map<Case, int> assign_shards(std::span<const Case> cases, int shards);

/// Adds one side of a shard to the same side of those before it, which begins with no cases.
void join_shard(Run& joined, Run shard);

}  // namespace perfd
