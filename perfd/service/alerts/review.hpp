#pragma once

#include "perfd/service/watch/watched_project.hpp"

namespace perfd {

/// Reads the project's histories, and queues the comparisons that they call for: an investigation
/// of a step that may have broken a budget, and a check of each alert that seems fixed. It never
/// queues the same one twice. It also reopens an alert whose fix the branch does not have.
void review(Store& store, const ServerSettings& settings, WatchedProject& project);

}  // namespace perfd
