#include "perfd/verdict/calibration.hpp"

#include <algorithm>

#include "perfd/verdict/difference.hpp"
#include "perfd/verdict/judge.hpp"
#include "perfd/verdict/rule.hpp"

namespace perfd {
namespace {

std::optional<Sensitivity> noisiest_case(const Run& base, const Run& head, const Budget& budget,
                                         const Rule& rule) {
  std::optional<Sensitivity> worst;
  double worst_strain = -1;
  for (const Case& subject : common_cases(base, head)) {
    const Samples before{base, {&subject, 1}, Pace::lockstep};
    const Samples after{head, {&subject, 1}, Pace::lockstep};
    if (!budget.covers(subject) || !before.has(budget.metric) || !after.has(budget.metric))
      continue;
    const Difference difference{before, after, budget.metric, true};
    if (difference.base() <= 0) continue;

    // With `ignore_below_ms`, the noisiest case need not be the one that is hardest to decide.
    const double error = difference.round_error() / difference.base();
    const double allowed = budget.allowed_increase(difference.base()) / difference.base();
    const double strain = error / std::max(allowed, 1e-9);
    if (strain <= worst_strain) continue;
    worst_strain = strain;

    worst = {budget.metric, subject, error};
    for (const std::size_t rounds : calibration_rounds) {
      worst->tightest.push_back(rule.tightest_budget(error, rounds));
    }
    const auto* enough = std::ranges::find_if(
        looks, [&](std::size_t rounds) { return rule.tightest_budget(error, rounds) <= allowed; });
    if (enough != looks.end()) worst->rounds_needed = *enough;
  }
  return worst;
}

}  // namespace

std::vector<Sensitivity> calibrate(const Run& base, const Run& head,
                                   std::span<const Budget> budgets) {
  const Rule rule{base, head, judge(base, head, budgets).size()};
  std::vector<Sensitivity> result;
  for (const Budget& budget : budgets) {
    if (!budget.is_relative() || !budget.metric.is_in_ms()) continue;
    if (auto found = noisiest_case(base, head, budget, rule)) {
      result.emplace_back(std::move(*found)).budget = budget;
    }
  }
  for (const Statistic statistic : {Statistic::median, Statistic::mean}) {
    const Metric metric = Metric::of_channel("frame_ms", statistic);
    if (std::ranges::find(result, metric, &Sensitivity::metric) != result.end()) continue;
    if (auto found = noisiest_case(base, head, {metric}, rule)) {
      result.emplace_back(std::move(*found)).rounds_needed.reset();
    }
  }
  return result;
}

}  // namespace perfd
