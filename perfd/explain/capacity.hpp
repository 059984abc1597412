// How many entities fit 60 fps.
#pragma once

#include <vector>

#include "perfd/model/comparison.hpp"

namespace perfd {

/// Where the line through the p95 of two or more rungs crosses a 60 fps frame. Nothing if it never
/// does.
std::optional<double> entities_at_60_fps(std::span<const RungTime> rungs);

/// For each ladder of more than one rung, unless other programs had the cores.
std::vector<Capacity> find_capacities(const Run& base, const Run& head,
                                      std::span<const Change> changes);

}  // namespace perfd
