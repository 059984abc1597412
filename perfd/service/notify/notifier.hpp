#pragma once

#include <stop_token>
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

/// Tries the notifications that are due. A notification is removed only after its answer, so it may
/// arrive twice, with the same `id`. Returns whether any were due.
bool deliver_notifications(Store& store, const ServerSettings& settings,
                           const std::stop_token& stop);

}  // namespace perfd
