// The three ways to measure.
#pragma once

#include "perfd/driver/lockstep.hpp"

namespace perfd {

struct RunPair {
  Run base;
  Run head;
  /// Of a round of every case, where a fixed number was played.
  Seconds round_time{};
};

/// Of `perfctl run`.
constexpr std::size_t usual_rounds_alone = 5;

/// Plays the suite with the machine to itself.
Run measure_alone(const Build& build, const Suite& suite, std::size_t rounds,
                  const Testbed& testbed);

/// Adds rounds until the plan's budgets are decided, or its rule says to stop. Also finds where
/// builds part that end differently.
RunPair measure_until_decided(const Build& base, const Build& head, const Plan& plan,
                              const Testbed& testbed);

/// Plays the rule's `min_rounds`, whatever the budgets say. One build on both sides measures the
/// noise.
RunPair measure_rounds(const Build& base, const Build& head, const Plan& plan,
                       const Testbed& testbed);

}  // namespace perfd
