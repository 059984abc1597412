#pragma once

#include "perfd/service/watch/watched_project.hpp"

namespace perfd {

/// Does what each branch's standing calls for: makes perfd's own part of the queue what the
/// branches need, and resolves and reopens alerts. Returns when a wait ends, or 0 if none does.
Timestamp reconcile(Store& store, const ServerSettings& settings, WatchedProject& project);

}  // namespace perfd
