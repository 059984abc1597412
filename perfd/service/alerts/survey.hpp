// Reads what a branch's standing depends on. Its cost grows with what is unsettled, and with the
// number of alerts.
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

/// Only for `work` is the whole history searched for gaps to fill, which the state does not need.
enum class SurveyFor { show, work };

/// Of each live branch, in the project's order.
std::vector<Survey> survey_project(const Connection& db, WatchedProject& project,
                                   SurveyFor purpose = SurveyFor::show);
/// Of any one, even if it has been deleted.
Survey survey_branch(const Connection& db, WatchedProject& project, const Branch& branch);

}  // namespace perfd
