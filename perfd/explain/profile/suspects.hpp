#pragma once

#include "perfd/explain/profile/self_cost.hpp"
#include "perfd/model/profile.hpp"

namespace perfd {

/// The functions that changed beyond noise, largest first, with only their amounts filled in. Given
/// the `growth` that is to be explained, only those that grew.
std::vector<FunctionChange> find_suspects(const std::map<FunctionId, SelfCost>& costs,
                                          const std::set<FunctionId>& touched,
                                          std::optional<double> growth);

/// Of one build.
std::vector<FunctionChange> costliest(const std::map<FunctionId, SelfCost>& costs);

}  // namespace perfd
