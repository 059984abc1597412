#pragma once

#include "perfd/model/alert.hpp"
#include "perfd/service/watch/watched_project.hpp"

namespace perfd {

/// Raises an alert, and notifies of it, unless its cause has one already. Returns either's id, or 0
/// if there is nothing to report.
Id raise_alert(Connection& db, const ServerSettings& settings, const WatchedProject& project,
               Alert found);

}  // namespace perfd
