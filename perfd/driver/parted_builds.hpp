#pragma once

#include "perfd/driver/plan.hpp"
#include "perfd/driver/testbed.hpp"

namespace perfd {

/// A build, and what has been measured of it.
struct MeasuredBuild {
  const Build& build;
  Run& run;
};

/// Gives both runs a Parting for each case that the builds repeat, but end differently. A case
/// stays without one if the game fails, or time runs out: how much there is goes by `verdict_time`.
/// Returns whether one bears on a verdict.
bool locate_partings(const MeasuredBuild& base, const MeasuredBuild& head, const Plan& plan,
                     const Testbed& testbed, Seconds verdict_time);

}  // namespace perfd
