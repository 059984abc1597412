#pragma once

#include <memory>
#include <vector>

#include "perfd/driver/testbed.hpp"

namespace perfd {

/// Those that the calling thread may run on.
std::vector<int> allowed_cores();

/// Takes the allowed core that the fewest other measurements have claimed.
std::unique_ptr<CoreClaim> claim_local_core();

}  // namespace perfd
