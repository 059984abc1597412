#pragma once

#include <string>

#include "perfd/service/settings.hpp"
#include "perfd/store/comparisons.hpp"

namespace perfd {

/// Puts a notification in the outbox for each webhook of the alert's project. `event` is
/// `alert.raised` or `alert.resolved`.
void notify(Connection& db, const ServerSettings& settings, const std::string& event, Id alert);
/// Only GitHub hears of these.
void notify_of_comparison(Connection& db, const ServerSettings& settings,
                          const StoredComparison& comparison, const std::string& markdown);

}  // namespace perfd
