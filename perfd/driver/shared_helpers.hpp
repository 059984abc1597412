#pragma once

#include <functional>

#include "perfd/driver/testbed.hpp"

namespace perfd {

/// Does the work. If its games turn out to share a helper, does it again beside a *host*: one more
/// copy of the game, which starts the helper and then only waits. It is never suspended or
/// measured, so the helper serves both builds alike, and outlives each round.
void with_shared_helpers(const Build& build, const Suite& suite, const Testbed& testbed,
                         const std::function<void()>& work);

}  // namespace perfd
