#include "perfd/stats/error_rates.hpp"

#include <algorithm>
#include <cmath>

#include "perfd/stats/statistics.hpp"

namespace perfd {

ErrorRates::ErrorRates(const Chances& chances) {
  constexpr double false_fail_rate = 0.01, false_pass_rate = 0.05;
  // Just enough for five rounds of each build, for as long as that leaves half to the bounds.
  tie = std::min(0.001, false_fail_rate / 2 / std::max<std::size_t>(chances.counts, 1));
  fail = (false_fail_rate - tie * chances.counts) / chances.looks /
         std::max<std::size_t>(chances.checks, 1);
  // Every check must pass, so they need not share this one.
  pass = false_pass_rate / chances.looks;
}

double ErrorRates::tightest_budget(double round_error, std::size_t rounds) const {
  const auto count = static_cast<double>(rounds);
  const Estimate none{0, round_error / std::sqrt(count), count - 1};
  const double bad_luck = none.bounds(0.05).high;
  // From twice the budget down to half of it is one and a half budgets.
  return std::max(none.bounds(pass).high + bad_luck, (none.bounds(fail).high + bad_luck) / 1.5);
}

}  // namespace perfd
