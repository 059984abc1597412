// How sure each bound must be, for a comparison that looks again and again at many checks to keep
// the error rates that docs/method.md states.
#pragma once

#include <array>
#include <cstddef>

namespace perfd {

/// A round count at which a measurement in progress is judged, and its part of the error rates.
struct Look {
  std::size_t rounds;
  /// Its share of the chance to fail wrongly. The shares add up to 1.
  double fail_share;
  /// Its chance to pass wrongly. Late looks share most of their rounds, and so mostly err together:
  /// these add up to 5%, but come to 3.2% in simulation.
  double pass_tail;
};

/// They are fixed beforehand, so stopping early is still honest. Most checks are decided in the
/// first few, which therefore get the most.
inline constexpr std::array<Look, 14> looks{{{2, 0.02, 0.0005},
                                             {3, 0.30, 0.008},
                                             {4, 0.12, 0.009},
                                             {5, 0.10, 0.005},
                                             {8, 0.12, 0.0035},
                                             {12, 0.08, 0.003},
                                             {16, 0.06, 0.003},
                                             {22, 0.05, 0.003},
                                             {30, 0.04, 0.003},
                                             {40, 0.03, 0.003},
                                             {55, 0.03, 0.003},
                                             {80, 0.03, 0.003},
                                             {120, 0.01, 0.0015},
                                             {200, 0.01, 0.0015}}};
inline constexpr std::size_t most_rounds = looks.back().rounds;
/// Where a comparison gives up, unless it is told otherwise.
inline constexpr std::size_t usual_max_rounds = 80;

/// The first with at least so many rounds, or else the last.
const Look& look_at(std::size_t rounds);

/// A count that is one of two values by chance agrees in five rounds less often than a check may
/// pass wrongly.
constexpr std::size_t rounds_to_trust_a_tie = 5;

/// The chances to be wrong that a comparison has.
struct Chances {
  /// Whether its results decide when it stops. Otherwise it is looked at once.
  bool is_sequential = false;
  double checks = 1;
  /// The budgets on counts, each of which may be fooled by rounds that happen to agree.
  std::size_t counts = 0;
  /// Whether this is a check's second way to a verdict, which gets what the first leaves.
  bool is_second_opinion = false;
};

/// How likely each sort of decision may be to be wrong.
class ErrorRates {
 public:
  explicit ErrorRates(const Chances& chances) : chances_{chances} {}

  /// For a bound that fails a check after so many rounds, and one that passes it.
  double fail(std::size_t rounds) const;
  double pass(std::size_t rounds) const;
  /// For all of one budget's checks that fail on agreeing rounds.
  double tie() const;

  ErrorRates among(double checks) const;
  ErrorRates second_opinion() const;

  /// The smallest relative budget under which, 19 times in 20, no change passes and a change of
  /// twice the budget fails. `round_error` is the standard deviation of one round's ratio.
  double tightest_budget(double round_error, std::size_t rounds) const;

 private:
  Chances chances_;
};

}  // namespace perfd
