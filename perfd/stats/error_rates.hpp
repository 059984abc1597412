// How sure each bound must be, for a comparison that looks again and again at many checks to keep
// the error rates that docs/method.md states.
#pragma once

#include <array>
#include <cstddef>

namespace perfd {

/// The round counts at which a measurement in progress is judged. They are fixed beforehand, and
/// each takes an equal share of the error rates, so stopping early is still honest.
inline constexpr std::array<std::size_t, 12> looks{3, 5, 8, 12, 16, 22, 30, 40, 55, 80, 120, 200};

/// A count that is one of two values by chance agrees in five rounds less often than a check may
/// pass wrongly.
constexpr std::size_t rounds_to_trust_a_tie = 5;

/// The chances to be wrong that a comparison has.
struct Chances {
  std::size_t looks = 1, checks = 1;
  /// The budgets on counts, each of which may be fooled by rounds that happen to agree.
  std::size_t counts = 0;
};

/// How likely each sort of decision may be to be wrong.
struct ErrorRates {
  explicit ErrorRates(const Chances& chances);

  /// The smallest relative budget under which, 19 times in 20, no change passes and a change of
  /// twice the budget fails. `round_error` is the standard deviation of one round's ratio.
  double tightest_budget(double round_error, std::size_t rounds) const;

  /// For a bound that fails a check, and one that passes it.
  double fail, pass;
  /// For all of one budget's checks that fail on agreeing rounds.
  double tie;
};

}  // namespace perfd
