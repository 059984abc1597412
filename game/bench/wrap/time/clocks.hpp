#pragma once

#include <ctime>

#include "game/bench/wrap/thread.hpp"

namespace perfd::wrap {

/// What one of the system's clocks shows the game when virtual time begins.
Time origin_of(clockid_t clock);

/// For the few waits that stay real: what the clock will really show in as long as that is away.
timespec real_deadline(Time deadline, clockid_t clock);

}  // namespace perfd::wrap
