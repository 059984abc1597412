#pragma once

#include <memory>
#include <vector>

#include "perfd/driver/testbed.hpp"

namespace perfd {

/// Those that the calling thread may run on.
std::vector<int> allowed_cores();

/// Sleeps so long, and counts the allowed cores that had nothing to do meanwhile.
std::size_t count_idle_cores(Seconds time);

/// Takes the allowed core that the fewest other measurements have claimed.
std::unique_ptr<CoreClaim> claim_local_core();

}  // namespace perfd
