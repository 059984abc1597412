#pragma once

#include <string>
#include <vector>

#include "perfd/model/config.hpp"

namespace perfd {

/// What the server holds a commit to: its base's budgets, so that it cannot loosen them, and any
/// `max` or `min` that it adds, so that nothing can arrive over its limit unseen.
std::vector<Budget> budgets_for_step(const Config& base, const Config& head);

/// A warning for each way in which a change edits the rules that would judge it.
std::vector<std::string> warn_of_edits(const Config& base, const Config& head,
                                       const std::string& suite);

}  // namespace perfd
