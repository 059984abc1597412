#pragma once

#include <cstddef>

#include "perfd/model/build.hpp"
#include "perfd/support/monitor.hpp"
#include "perfd/verdict/sequential.hpp"

namespace perfd {

struct LockstepOptions {
  StoppingRule rule;
  /// No round starts after this long.
  Seconds time_limit{900};
};

struct RunPair {
  Run base;
  Run head;
};

/// Keeps both builds alive and has them take turns at the same few frames, in random order, so that
/// whatever slows the machine hits both. Adds rounds until the budgets of `judge` are decided.
RunPair measure_in_lockstep(const Build& base, const Build& head, const Config& judge,
                            const Suite& suite, const LockstepOptions& options,
                            const Monitor& monitor);

struct SelfComparison {
  RunPair runs;
  Seconds round_time;
};

/// Plays `rule.min_rounds` of a build against itself, to learn the machine's noise.
SelfComparison measure_against_itself(const Build& build, const Suite& suite, StoppingRule rule,
                                      const Monitor& monitor);

}  // namespace perfd
