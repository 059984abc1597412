#pragma once

#include <span>
#include <vector>

namespace perfd {

/// One number for each frame of each round.
using FramesByRound = std::span<const std::vector<double>>;

/// Each frame's percentile across the rounds, which are equally long.
std::vector<double> percentile_by_frame(FramesByRound rounds, double fraction);

/// For each pair of rounds, how far the median frame moved, less what the machine did to both sides
/// alike. No round's noise gets into another's, so their scatter is an honest one. Empty unless all
/// rounds are equally long.
std::vector<double> paired_median_shifts(FramesByRound before, FramesByRound after);

}  // namespace perfd
