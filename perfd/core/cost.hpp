// How a scene's cost grows with its entities and its pixels.
#pragma once

#include <vector>

#include "perfd/core/verdict.hpp"

namespace perfd {

/// For each scene with more than one case, and each of `frame_ms` and `update_ms`.
std::vector<CostSplit> split_costs(const Run& base, const Run& head);

struct RungTime {
  int entities = 0;
  double p95_ms = 0;
};

/// Where the line through two or more rungs crosses a 60 fps frame. Nothing if it never does.
std::optional<double> entities_at_60_fps(std::span<const RungTime> rungs);

/// For each ladder of more than one rung.
std::vector<Capacity> find_capacities(const Run& base, const Run& head);

}  // namespace perfd
