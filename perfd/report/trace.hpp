#pragma once

#include <span>

#include "perfd/formats/json.hpp"
#include "perfd/model/run.hpp"

namespace perfd {

/// One case's rounds, boiled down to what a page draws: each frame's median and extremes, their
/// distribution, the hitches, and each scope's own time.
Json trace_json(std::span<const Round> rounds);

}  // namespace perfd
