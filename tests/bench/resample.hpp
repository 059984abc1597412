#pragma once

#include <span>
#include <string>

#include "perfd/driver/measure.hpp"

namespace perfd {

/// Each is a share of the gates, except where it says otherwise.
struct Tally {
  double passed = 0;
  double failed = 0;
  /// Of those that failed.
  double named_the_cause = 0;
  /// The most that any case played, as a mean.
  double rounds = 0;
};

/// Runs the production gate over the recorded rounds, in a new random order each time. No round is
/// drawn twice: repeats would look like a steadier machine.
Tally resample(const RunPair& recorded, std::span<const Budget> budgets, int gates,
               const std::string& cause);

}  // namespace perfd
