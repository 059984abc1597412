#pragma once

#include <cstddef>
#include <optional>

#include "perfd/model/samples.hpp"
#include "perfd/stats/error_rates.hpp"

namespace perfd {

/// Whether two runs were measured together, so that their rounds pair by index.
bool are_paired(const Run& base, const Run& head);

// Which rounds to compare, where the runs have several kinds.
/// For times as a player would see them.
inline Pace pace_for_times(const Run& base, const Run& head) {
  return are_paired(base, head) ? Pace::lockstep : Pace::alone;
}
/// For the most exact difference.
Pace pace_for_ratios(const Run& base, const Run& head, const Metric& metric);

/// Clock speed, other tenants and memory layout move a whole run by this much, unseen from within.
constexpr double least_drift = 0.10;

/// Rounds that all gave one answer, so that an interval has no width.
struct Tie {
  /// Of both builds together.
  std::size_t rounds = 0;
  /// How far off the answer may be if they agreed by chance: tenfold for a count, twofold for a
  /// rate, by one tick for a clock that shows whole milliseconds, and not at all for a finer one.
  double step = 0;

  /// Whether a pass that rests on so many rounds of the head could still be luck.
  bool is_early(std::size_t head_rounds) const {
    return step > 0 && head_rounds < rounds_to_trust_a_tie;
  }
  static std::optional<Tie> among(std::span<const double> per_round, const Metric& metric);
};

/// How far a metric moved from base to head, in the metric's unit. docs/method.md gives the
/// estimator for each statistic.
class Difference {
 public:
  Difference(Samples base, Samples head, Metric metric, bool paired);
  /// Both runs have all of `cases`, and the metric.
  Difference(const Run& base, const Run& head, const Metric& metric, std::span<const Case> cases,
             Pace pace);

  double base() const { return base_; }
  double head() const { return head_; }
  double amount() const { return in_unit(estimate_.center); }
  std::size_t rounds() const { return rounds_; }
  Pace pace() const { return head_samples_.pace(); }
  const Metric& metric() const { return metric_; }
  std::span<const Round> base_rounds() const { return base_samples_.rounds(); }
  std::span<const Round> head_rounds() const { return head_samples_.rounds(); }
  /// Each end is wrong with probability `tail`.
  Interval bounds(double tail) const;
  /// The standard deviation of what one round says.
  double round_error() const { return (logarithmic_ ? base_ : 1) * round_deviation_; }
  const std::optional<Tie>& tie() const { return tie_; }
  /// How much the machine alone may have moved the metric between two separate runs, either way.
  double drift() const { return drift_; }

 private:
  double in_unit(double estimated) const;

  Samples base_samples_, head_samples_;
  Metric metric_;
  bool paired_;
  double base_, head_;
  std::size_t rounds_ = 0;
  /// Of the logarithm of head / base if `logarithmic_`, and otherwise of head - base.
  Estimate estimate_;
  bool logarithmic_ = false;
  double round_deviation_ = 0, drift_ = 0;
  std::optional<Tie> tie_;
};

}  // namespace perfd
