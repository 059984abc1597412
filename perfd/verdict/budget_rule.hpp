// The one answer to "does this break its budget?". The gate asks it of the ends of an interval, and
// the server of the points of a history.
#pragma once

#include <optional>

#include "perfd/model/budget.hpp"

namespace perfd {

/// How far a budget lets a head go.
struct Allowance {
  /// The worst value that is still within the budget.
  double limit = 0;
  /// As in Budget.
  double direction = 1;
  /// The base, if the limit is measured from it.
  std::optional<double> from;

  bool is_broken_by(double value) const;
  /// How far the limit lies from the base.
  double change() const { return direction * (limit - from.value()); }
  /// 1 at the limit.
  double share_used_by(double value) const;
};

/// A budget on a change needs a `base`. A `max` or `min` that the base already breaks asks only
/// that the head be no worse; a value that is not `exact` gets a little leeway in that.
Allowance allowance_of(const Budget& budget, std::optional<double> base, bool exact = false);

}  // namespace perfd
