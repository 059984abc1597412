#include "perfd/history/broken_line.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "perfd/history/alert_life.hpp"
#include "perfd/verdict/budget_rule.hpp"

namespace perfd {
namespace {

/// What one regression added to a check.
struct AddedCost {
  const LandedAlert* cause;
  double amount, fraction;

  /// How far a step is from undoing it, as a share of it. Later commits may have scaled it.
  double mismatch(double before, double after) const {
    const double scaled = before - before / (1 + fraction);
    return std::min(std::abs((before - after) / amount - 1),
                    std::abs((before - after) / scaled - 1));
  }
};

}  // namespace

BrokenLine::BrokenLine(const BranchRecord& record, const LandedAlert& landed, const Change& broken)
    : record_{record},
      broken_{broken},
      line_{record, broken.budget.value(), broken.subject},
      good_{level_before(landed, broken)} {
  attribute_gains(landed);
}

bool BrokenLine::may_be_fixed_in(std::size_t result) const {
  if (broken_.metric.is_sameness() || !has_points(record_, result)) return true;
  // Deleting what a budget watches is no way to meet it, unless the culprit added that.
  const std::optional<Point> point = line_.at(result);
  if (!point) return !broken_.base;
  const Budget& budget = line_.budget();
  if (!budget.is_relative() && !allowance_of(budget, std::nullopt).is_broken_by(point->raw))
    return true;
  if (!good_) return broken_.base.has_value();
  double good = *good_;
  for (const auto& [step, cost] : others_fixes_) good -= step <= result ? cost : 0;
  if (!allowance_of(budget, good, broken_.exact).is_broken_by(point->steady)) return true;
  // Half a fix is worth a comparison only while that is able to deny it.
  return budget.is_relative() && good == *good_ &&
         has_mostly_gone(broken_, (point->steady - good) / std::abs(good));
}

bool BrokenLine::has_improved(std::size_t before, std::size_t after) const {
  const std::optional<Point> one = line_.at(before), other = line_.at(after);
  return other && (!one || (differ_clearly(*one, *other) &&
                            line_.budget().direction() * (other->steady - one->steady) < 0));
}

/// If the good commit was skipped, it is worked back from the first result with the fault.
std::optional<double> BrokenLine::level_before(const LandedAlert& landed,
                                               const Change& broken) const {
  const std::size_t good = record_.last_up_to(landed.good_at);
  if (record_.results[good].position == landed.good_at && line_.at(good))
    return line_.at(good)->steady;
  const std::size_t bad = record_.first_from(landed.covers_to);
  if (bad == record_.results.size() || !has_points(record_, good) || !line_.at(bad))
    return std::nullopt;
  const std::optional<double> change = broken.relative(broken.delta);
  return change && *change != -1 ? line_.at(bad)->steady / (1 + *change) : broken.base;
}

/// Where several regressions share the check, each gain goes to the one that is nearest its size.
void BrokenLine::attribute_gains(const LandedAlert& own) {
  std::vector<AddedCost> costs;
  for (const LandedAlert& one : std::views::reverse(record_.alerts)) {
    const auto change = std::ranges::find(one.alert.changes, broken_.key(), &Change::key);
    if (one.alert.kind != AlertKind::regression || change == one.alert.changes.end()) continue;
    const double fraction = change->relative(change->delta).value_or(0);
    const double amount = fraction * std::abs(level_before(one, *change).value_or(0));
    if (amount != 0) costs.push_back({&one, amount, fraction});
    if (one.landed <= own.good_at && one.fixed_at > own.good_at)
      others_fixes_[record_.first_from(one.fixed_at)] += amount;
  }
  if (costs.size() < 2) return;
  constexpr double most_mismatch = 0.25;
  for (std::size_t step = record_.first_from(own.covers_to) + 1;
       step < record_.results.size() && !costs.empty(); ++step) {
    if (!line_.at(step - 1) || !has_improved(step - 1, step)) continue;
    const double before = line_.at(step - 1)->steady, after = line_.at(step)->steady;
    const auto mismatch = [&](const AddedCost& cost) {
      const Position place = record_.results[step].position;
      if (cost.cause->fixed_at == place) return -1.0;
      const bool is_there =
          cost.cause->landed < place && (!cost.cause->has_fix() || cost.cause->fixed_at > place);
      return is_there ? cost.mismatch(before, after) : HUGE_VAL;
    };
    const auto nearest = std::ranges::min_element(costs, {}, mismatch);
    if (mismatch(*nearest) > most_mismatch) continue;
    if (nearest->cause == &own) taken_back_in_ = step;
    if (nearest->cause->landed <= own.good_at && !nearest->cause->has_fix())
      others_fixes_[step] += nearest->amount;
    costs.erase(nearest);
  }
}

}  // namespace perfd
