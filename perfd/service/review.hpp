#pragma once

#include "perfd/service/follower.hpp"

namespace perfd {

/// Reads the project's histories, and queues the comparisons that they call for: an investigation
/// of the newest step that may have broken a budget, and a check of each alert that seems fixed.
/// It never queues the same one twice.
void review(Store& store, const Follower& project);

}  // namespace perfd
