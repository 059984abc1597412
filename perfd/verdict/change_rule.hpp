// The rule for a budget on a change, and the choice between its two instruments.
#pragma once

#include <functional>

#include "perfd/model/comparison.hpp"
#include "perfd/stats/error_rates.hpp"
#include "perfd/verdict/instruments.hpp"

namespace perfd {

/// How far off a tie may still be: 0 once it has lasted too long to be chance.
using TieDoubt = std::function<double(const Difference&)>;

/// A verdict, and what it rests on.
struct Ruling {
  const Difference* difference;
  Verdict verdict = Verdict::inconclusive;
  /// These are as in a Change.
  Interval bounds;
  double allowed = 0;
  std::optional<Pace> wants;
  std::optional<Interval> on_all_cores;
  std::string note;
};

/// `budget` is on a change. `is_a_wait` says that the head has slowed by waiting, not by working.
Ruling rule_on_change(const Instruments& instruments, const Budget& budget, const ErrorRates& rates,
                      const TieDoubt& doubt_of, bool is_a_wait);

}  // namespace perfd
