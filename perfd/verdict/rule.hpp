// The one place where evidence becomes a verdict. docs/method.md has the reasoning.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "perfd/model/comparison.hpp"

namespace perfd {

/// The round counts at which a measurement in progress is judged. They are fixed beforehand, and
/// each takes an equal share of the error budget, so stopping early is still honest.
inline constexpr std::array<std::size_t, 12> looks{3, 5, 8, 12, 16, 22, 30, 40, 55, 80, 120, 200};

/// Judges the metrics of two runs.
class Rule {
 public:
  /// `tests` is how many verdicts share the error budget.
  Rule(const Run& base, const Run& head, std::size_t tests);

  /// How a metric moved, with no budget. Both runs have all of `cases`, and the metric.
  Change observe(const Metric& metric, std::span<const Case> cases) const;
  Change apply(const Budget& budget, std::span<const Case> cases) const;
  /// For a `max` or `min` on something that the base lacks.
  Change apply_to_head(const Budget& budget, std::span<const Case> cases) const;

  /// The smallest relative budget under which, 19 times in 20, no change passes and a change of
  /// twice the budget fails. `round_error` is the standard deviation of one round's ratio.
  double tightest_budget(double round_error, std::size_t rounds) const;

 private:
  class Sides;

  Change describe(const Sides& sides) const;
  void judge_increase(Change& change, const Sides& sides, double allowed) const;
  void judge_level(Change& change) const;
  void excuse_if_no_worse(Change& change, const Sides& sides) const;

  const Run& base_;
  const Run& head_;
  /// How likely a bound that fails a budget is to be wrong, and one that passes it.
  double fail_tail_;
  double pass_tail_;
};

/// A change that so far says only what it is about.
Change change_of(const Metric& metric, std::span<const Case> cases);

}  // namespace perfd
