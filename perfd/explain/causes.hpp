#pragma once

#include <vector>

#include "perfd/model/comparison.hpp"

namespace perfd {

/// Each scope's time without its children's. The `phases` count as scopes.
NamedSeries self_times(const Round& round);

/// The scopes that account for a change in a frame's time, largest first.
std::vector<Cause> find_causes(const Run& base, const Run& head, const Change& change);

}  // namespace perfd
