#include "perfd/verdict/calibration.hpp"

#include <algorithm>

#include "perfd/verdict/budget_rule.hpp"
#include "perfd/verdict/instruments.hpp"
#include "perfd/verdict/judge.hpp"
#include "perfd/verdict/sequential.hpp"

namespace perfd {
namespace {

std::optional<Sensitivity> noisiest_case(const Run& base, const Run& head, const Budget& budget,
                                         const ErrorRates& rates) {
  std::optional<Sensitivity> worst;
  double worst_strain = -1;
  for (const Case& subject : common_cases(base, head)) {
    const Samples before{base, subject, Pace::one_core};
    const Samples after{head, subject, Pace::one_core};
    if (!budget.covers(subject) || !before.has(budget.metric) || !after.has(budget.metric))
      continue;
    const Instruments instruments{base, head, budget.metric, {&subject, 1}};
    const Difference& difference = instruments.finest();
    if (difference.base() <= 0) continue;
    // To pass, the work must fit the frame as it is on all cores.
    const Difference* all_cores = instruments.all_cores();
    const double frame = all_cores != nullptr && all_cores->base() > 0
                             ? std::min(difference.base(), all_cores->base())
                             : difference.base();

    // With `ignore_below_ms`, the noisiest case need not be the one that is hardest to decide.
    const double error = difference.round_error() / frame;
    const double allowed = allowance_of(budget, frame).change() / frame;
    const double strain = error / std::max(allowed, 1e-9);
    if (strain <= worst_strain) continue;
    worst_strain = strain;

    worst = {budget.metric, subject, difference.round_error() / difference.base()};
    for (const std::size_t rounds : calibration_rounds) {
      worst->tightest.push_back(rates.tightest_budget(error, rounds));
    }
    const auto* enough = std::ranges::find_if(looks, [&](const Look& look) {
      return look.rounds >= StoppingRule{}.min_rounds &&
             rates.tightest_budget(error, look.rounds) <= allowed;
    });
    if (enough != looks.end()) worst->rounds_needed = enough->rounds;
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
