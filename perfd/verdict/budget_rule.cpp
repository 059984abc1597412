#include "perfd/verdict/budget_rule.hpp"

#include <cmath>

namespace perfd {

bool Allowance::is_broken_by(double value) const {
  // So that 4.12 is inside a 3% budget on 4, whatever the rounding.
  return direction * (value - limit) > 1e-12 * std::abs(limit);
}

double Allowance::share_used_by(double value) const {
  const double spent = from ? direction * (value - *from) : direction > 0 ? value : limit;
  const double allowed = from ? change() : direction > 0 ? limit : value;
  // Of nothing, there is no share to give.
  constexpr double well_over = 100;
  return allowed > 0 ? spent / allowed : is_broken_by(value) ? well_over : 0;
}

Allowance allowance_of(const Budget& budget, std::optional<double> base, bool exact) {
  const double direction = budget.direction();
  const auto from_base = [&](double change) {
    return Allowance{*base + direction * change, direction, base};
  };
  if (budget.is_relative()) {
    const double scale = budget.is_fraction ? std::abs(base.value()) : 1;
    return from_base(std::max(budget.limit * scale, budget.ignore_below_ms));
  }
  const Allowance stated{budget.limit, direction};
  if (!base || !stated.is_broken_by(*base)) return stated;
  constexpr double leeway = 0.03;
  return from_base(exact && !budget.metric.is_timed() ? 0 : leeway * std::abs(*base));
}

}  // namespace perfd
