// How a scene's cost grows with its entities and its pixels.
#pragma once

#include <vector>

#include "perfd/model/comparison.hpp"

namespace perfd {

/// For each scene with more than one case, and each of `frame_ms` and `update_ms`.
std::vector<CostSplit> split_costs(const Run& base, const Run& head);

}  // namespace perfd
