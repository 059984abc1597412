#pragma once

#include <map>
#include <memory>
#include <vector>

#include "perfd/driver/testbed.hpp"

namespace perfd {

/// Those that the calling thread may run on.
std::vector<int> allowed_cores();

/// What a core has done since the machine started, in the kernel's ticks.
struct CoreTicks {
  /// With what a hypervisor took, but not interrupts, which belong to no program.
  long busy = 0;
  long idle = 0;
};
/// For each of the machine's cores.
std::map<int, CoreTicks> read_core_ticks();

/// Sleeps so long, and counts the allowed cores that had nothing to do meanwhile.
std::size_t count_idle_cores(Seconds time);

/// Takes the allowed core that the fewest other measurements have claimed.
std::unique_ptr<CoreClaim> claim_local_core();

}  // namespace perfd
