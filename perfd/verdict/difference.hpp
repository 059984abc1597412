#pragma once

#include <cstddef>

#include "perfd/model/samples.hpp"

namespace perfd {

/// Whether two runs were measured together, so that their rounds pair by index.
bool are_paired(const Run& base, const Run& head);

/// Which rounds to compare, where the runs have both kinds.
inline Pace pace_for_ratios(const Run& base, const Run& head) {
  return are_paired(base, head) ? Pace::lockstep : Pace::alone;
}

/// How far a metric moved from base to head, in the metric's unit. docs/method.md gives the
/// estimator for each statistic.
class Difference {
 public:
  Difference(const Samples& base, const Samples& head, const Metric& metric, bool paired);

  double base() const { return base_; }
  double head() const { return head_; }
  double amount() const { return in_unit(estimate_.center); }
  /// Each end is wrong with probability `tail`.
  Interval bounds(double tail) const;
  /// The standard deviation of what one paired round says.
  double round_error() const;
  /// Both sides repeat exactly, so the difference is a fact.
  bool is_exact() const { return exact_; }
  /// How much the machine alone may have moved the metric between two separate runs.
  double drift() const { return drift_; }
  /// How large an increase a base that ran on a busier machine could be hiding.
  double hidden_by_load() const { return hidden_by_load_; }

 private:
  double in_unit(double estimated) const;

  double base_;
  double head_;
  /// Of the logarithm of head / base if `logarithmic_`, and otherwise of head - base.
  Estimate estimate_;
  double round_deviation_ = 0;
  bool logarithmic_ = false;
  bool exact_ = false;
  double drift_ = 0;
  double hidden_by_load_ = 0;
};

}  // namespace perfd
