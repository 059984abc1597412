// Reads what a branch's standing depends on. Its cost grows with what is unsettled, and hardly with
// the length of the history.
#pragma once

#include <vector>

#include "perfd/history/standing.hpp"
#include "perfd/service/watch/watched_project.hpp"

namespace perfd {

struct Survey {
  Branch branch;
  std::vector<LandedAlert> alerts;
  Standing standing;
};

/// Of each live branch, in the project's order.
std::vector<Survey> survey_project(const Connection& db, WatchedProject& project);
/// Of any one, even if it has been deleted.
Survey survey_branch(const Connection& db, WatchedProject& project, const Branch& branch);

}  // namespace perfd
