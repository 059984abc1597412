#pragma once

#include "perfd/core/run.hpp"

namespace perfd {

/// The machine that we are running on. `cores` counts those that we may use.
Machine this_machine();

}  // namespace perfd
