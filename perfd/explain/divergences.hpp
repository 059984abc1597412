// Whether both sides did the same work, so that "faster because the sprites vanished" shows.
#pragma once

#include <vector>

#include "perfd/model/comparison.hpp"

namespace perfd {

/// The cases whose state hash or last frame differs, but for those that a wrapped game does not
/// repeat.
std::vector<Divergence> find_divergences(const Run& base, const Run& head);

}  // namespace perfd
