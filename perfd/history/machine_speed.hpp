// Two results of a history were measured at different times. Their anchors tell how fast the
// machine was at each, so a comparison of the two need not take that for the game's doing.
#pragma once

#include <map>

#include "perfd/history/points.hpp"

namespace perfd {

/// What a case's raw times are multiplied by to give its steady ones.
struct TimeScale {
  double base = 1, head = 1;
};

/// Of each line of frame times that has both its ends, which are the base and the head. Empty if
/// the machine was about as fast for one as for the other.
std::map<Case, TimeScale> scales_between(const std::map<Case, Line>& frames);

/// As if the machine had taken `factor` times as long over everything in that case.
void scale_times(Run& run, const Case& subject, double factor);

}  // namespace perfd
