#pragma once

#include <stop_token>

#include "perfd/service/settings.hpp"
#include "perfd/store/store.hpp"

namespace perfd {

/// Tries the notifications that are due. A notification is removed only after its answer, so it may
/// arrive twice, with the same `id`. Returns whether any were due.
bool deliver_notifications(Store& store, const ServerSettings& settings,
                           const std::stop_token& stop);

}  // namespace perfd
