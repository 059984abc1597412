// A game's first launch may compile shaders or fill a cache, which no later one does. One such
// round would leave a mean undecided for hundreds more.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "perfd/model/run.hpp"

namespace perfd {

/// How the first round at that pace stands out, if it stalled and the later ones did not. `other`
/// is the record of the build that it took turns with, if any.
std::optional<std::string> find_first_launch_stall(const CaseRecord& record, Pace pace,
                                                   const CaseRecord* other);

}  // namespace perfd
