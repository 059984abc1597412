#pragma once

#include <string>
#include <vector>

#include "perfd/model/config.hpp"

namespace perfd {

/// A warning for each way in which a change edits the rules that would judge it.
std::vector<std::string> warn_of_edits(const Config& base, const Config& head,
                                       const std::string& suite);

}  // namespace perfd
