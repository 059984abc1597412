#pragma once

#include <memory>

#include "perfd/driver/testbed.hpp"

namespace perfd::sampling {

/// Samples native code from outside, with no change to the game. The table must outlive it.
std::unique_ptr<Profiler> make_profiler(const Build& build, StackTable& table);

}  // namespace perfd::sampling
