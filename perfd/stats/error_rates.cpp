#include "perfd/stats/error_rates.hpp"

#include <algorithm>
#include <cmath>

#include "perfd/stats/statistics.hpp"

namespace perfd {
namespace {

constexpr double false_fail_rate = 0.01, false_pass_rate = 0.05;

}  // namespace

const Look& look_at(std::size_t rounds) {
  return *std::ranges::lower_bound(looks, std::min(rounds, most_rounds), {}, &Look::rounds);
}

double ErrorRates::fail(std::size_t rounds) const {
  // The rest is for a second opinion, and for noise that is less tame than Student's.
  constexpr double first_opinion = 0.4;
  const double share = chances_.is_sequential ? first_opinion * look_at(rounds).fail_share : 1;
  return (false_fail_rate - tie() * chances_.counts) * share / std::max(chances_.checks, 1.0);
}

double ErrorRates::pass(std::size_t rounds) const {
  // Every check must pass, so they need not share this one.
  if (!chances_.is_sequential) return false_pass_rate;
  return look_at(rounds).pass_tail / (chances_.is_second_opinion ? 3 : 1);
}

double ErrorRates::tie() const {
  // Just enough for five rounds of each build, for as long as that leaves half to the bounds.
  return std::min(0.001, false_fail_rate / 2 / std::max<std::size_t>(chances_.counts, 1));
}

ErrorRates ErrorRates::among(double checks) const {
  ErrorRates rates = *this;
  rates.chances_.checks = checks;
  return rates;
}

ErrorRates ErrorRates::second_opinion() const {
  ErrorRates rates = *this;
  rates.chances_.is_second_opinion = true;
  return rates;
}

double ErrorRates::tightest_budget(double round_error, std::size_t rounds) const {
  const auto count = static_cast<double>(rounds);
  const Estimate none{0, round_error / std::sqrt(count), count - 1};
  const double bad_luck = none.bounds(0.05).high;
  // From twice the budget down to half of it is one and a half budgets.
  return std::max(none.bounds(pass(rounds)).high + bad_luck,
                  (none.bounds(fail(rounds)).high + bad_luck) / 1.5);
}

}  // namespace perfd
