#pragma once

#include "perfd/service/watch/watched_project.hpp"

namespace perfd {

/// Keeps all of the history from before perf.toml to the harness that is lent today. What another
/// measured, or failed to, is taken out and queued again. It returns if that harness does.
void renew_borrowed_results(Store& store, const WatchedProject& project);

}  // namespace perfd
