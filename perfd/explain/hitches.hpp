// A game is deterministic, so its own hitches come at the same frame in every round, and the
// machine's do not.
#pragma once

#include <optional>
#include <span>

#include "perfd/model/comparison.hpp"

namespace perfd {

/// Each frame's median across the rounds, which leaves out what happened in only some of them.
/// Nothing with fewer than three rounds, or rounds of different lengths.
std::optional<Series> median_frames(std::span<const Round> rounds, const Metric& metric);

std::optional<Hitches> find_hitches(std::span<const Round> rounds);

}  // namespace perfd
