#pragma once

#include "perfd/history/alert_life.hpp"
#include "perfd/service/watch/watched_project.hpp"

namespace perfd {

/// Raises an alert, and notifies of it, unless its cause has one already. Returns either's id.
Id raise_alert(Connection& db, const ServerSettings& settings, const WatchedProject& project,
               Sighting sighting);

}  // namespace perfd
