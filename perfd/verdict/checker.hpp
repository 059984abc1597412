// Where samples become a verdict, by holding their bounds to the budget rule. docs/method.md has
// the reasoning.
#pragma once

#include <map>
#include <span>

#include "perfd/verdict/budget_rule.hpp"
#include "perfd/verdict/change_rule.hpp"

namespace perfd {

class Checker {
 public:
  Checker(const Run& base, const Run& head, const ErrorRates& rates)
      : base_{base}, head_{head}, rates_{rates} {}

  /// How a metric moved, with no budget. Both runs have all of `cases`, and the metric.
  Change observe(const Metric& metric, std::span<const Case> cases) const;
  Change apply(const Budget& budget, std::span<const Case> cases) const;
  /// For a `max` or `min` on something that the base lacks.
  Change apply_to_head(const Budget& budget, std::span<const Case> cases) const;

  /// Has the checks that follow share the chance to fail wrongly with so many in all.
  void share_among(double checks) { rates_ = rates_.among(checks); }

 private:
  void describe(Change& change, const Difference& difference) const;
  /// False, with the change concluded, if it needs rounds that the head has not played.
  bool has_rounds_for(Change& change) const;
  /// By `budget`, which need not be the change's own.
  void judge_change(Change& change, const Instruments& instruments, const Budget& budget) const;
  void judge_level(Change& change, const std::optional<Tie>& with_base) const;
  bool base_surely_breaks(const Change& change) const;
  bool is_a_wait(const Change& change, const Difference& difference) const;
  Interval level_bounds(const Run& run, const Change& change, double tail) const;
  /// How far off a tie may still be: 0 once it has lasted too long to be chance.
  double doubt_of(const std::optional<Tie>& tie, const Metric& metric) const;
  /// In how many cases either build's rounds disagree.
  std::size_t cases_varying_in(const Metric& metric) const;
  Pace pace_for_level(const Change& change) const;

  const Run& base_;
  const Run& head_;
  ErrorRates rates_;
  mutable std::map<Metric, std::size_t> varying_;
};

/// A change that so far says only what it is about.
Change change_of(const Metric& metric, std::span<const Case> cases);

}  // namespace perfd
