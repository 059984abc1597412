#include "perfd/verdict/calibration.hpp"

#include <algorithm>

#include "perfd/verdict/budget_rule.hpp"
#include "perfd/verdict/difference.hpp"
#include "perfd/verdict/judge.hpp"

namespace perfd {
namespace {

std::optional<Sensitivity> noisiest_case(const Run& base, const Run& head, const Budget& budget,
                                         const ErrorRates& rates) {
  std::optional<Sensitivity> worst;
  double worst_strain = -1;
  for (const Case& subject : common_cases(base, head)) {
    const Samples before{base, subject, Pace::lockstep};
    const Samples after{head, subject, Pace::lockstep};
    if (!budget.covers(subject) || !before.has(budget.metric) || !after.has(budget.metric))
      continue;
    const Difference difference{before, after, budget.metric, true};
    if (difference.base() <= 0) continue;

    // With `ignore_below_ms`, the noisiest case need not be the one that is hardest to decide.
    const double error = difference.round_error() / difference.base();
    const double allowed = allowance_of(budget, difference.base()).change() / difference.base();
    const double strain = error / std::max(allowed, 1e-9);
    if (strain <= worst_strain) continue;
    worst_strain = strain;

    worst = {budget.metric, subject, error};
    for (const std::size_t rounds : calibration_rounds) {
      worst->tightest.push_back(rates.tightest_budget(error, rounds));
    }
    const auto* enough = std::ranges::find_if(
        looks, [&](std::size_t rounds) { return rates.tightest_budget(error, rounds) <= allowed; });
    if (enough != looks.end()) worst->rounds_needed = *enough;
  }
  return worst;
}

}  // namespace

std::vector<Sensitivity> calibrate(const Run& base, const Run& head,
                                   std::span<const Budget> budgets) {
  const ErrorRates rates = error_rates(true, budgets, judge(base, head, budgets).size());
  std::vector<Sensitivity> result;
  for (const Budget& budget : budgets) {
    if (!budget.is_relative() || !budget.metric.is_timed() || budget.metric.is_per_ladder())
      continue;
    if (auto found = noisiest_case(base, head, budget, rates)) {
      result.emplace_back(std::move(*found)).budget = budget;
    }
  }
  for (const Statistic statistic : {Statistic::median, Statistic::mean}) {
    const Metric metric = Metric::frame_ms(statistic);
    if (std::ranges::find(result, metric, &Sensitivity::metric) != result.end()) continue;
    if (auto found = noisiest_case(base, head, {metric}, rates)) {
      result.emplace_back(std::move(*found)).rounds_needed.reset();
    }
  }
  return result;
}

}  // namespace perfd
