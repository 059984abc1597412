#include "perfd/verdict/remarks.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "perfd/verdict/checker.hpp"
#include "perfd/verdict/judge.hpp"

namespace perfd {
namespace {

bool is_main(const Metric& metric) {
  if (!metric.is_channel()) return !metric.is_scope();
  return metric.series == "frame_ms" || metric.statistic == Statistic::mean ||
         metric.statistic == (metric.is_counter() ? Statistic::max : Statistic::median);
}

bool is_unsettled(const Change& change) {
  if (change.metric.is_counter())
    return change.delta != 0 && change.round_error == 0 && !change.exact;
  if (change.metric != Metric::frame_ms(Statistic::median) &&
      change.metric != Metric::frame_ms(Statistic::mean))
    return false;
  const double error = change.standard_error();
  if (change.moved) return error > std::abs(change.delta) / 10;
  // A smaller change would take more rounds to show than a remark gets.
  const double least_worth_showing = std::max(0.02 * *change.base, 1.5 * change.round_error);
  return !change.same && std::abs(change.delta) + error > least_worth_showing;
}

}  // namespace

std::vector<Change> remarks_on(const Run& base, const Run& head, std::span<const Change> judged) {
  std::set<std::pair<Case, Metric>> budgeted;
  for (const Change& change : judged) budgeted.emplace(change.subject, change.metric);

  const Checker checker{base, head, error_rates(are_paired(base, head), {}, 1)};
  const Pace pace = pace_for_ratios(base, head, Metric::frame_ms(Statistic::median));
  std::vector<Change> remarks;
  for_each_metric(head, common_cases(base, head), pace,
                  [&](Metric metric, const Case& subject, auto cases) {
                    if (!is_main(metric) || budgeted.contains({subject, metric}) ||
                        !Samples{base, cases, pace}.has(metric))
                      return;
                    // As with budgets, the base has the last word.
                    if (metric.is_channel() && base.channels.contains(metric.series))
                      metric.quantity = base.channels.at(metric.series);
                    remarks.push_back(checker.observe(metric, cases));
                  });
  return remarks;
}

void ignore_small_changes(std::span<Change> changes, std::span<const Budget> budgets) {
  for (Change& change : changes) {
    if (change.verdict == Verdict::fail || !change.moved) continue;
    const bool is_ignored = std::ranges::any_of(budgets, [&](const Budget& budget) {
      return budget.metric.kind == change.metric.kind &&
             budget.metric.series == change.metric.series && budget.covers(change.subject) &&
             std::abs(change.delta) < budget.ignore_below_ms;
    });
    change.moved = !is_ignored;
    change.same = is_ignored;
  }
}

std::vector<Change> unsettled_remarks(const Run& base, const Run& head,
                                      std::span<const Budget> budgets) {
  std::vector<Change> remarks = remarks_on(base, head, {});
  ignore_small_changes(remarks, budgets);
  std::erase_if(remarks, std::not_fn(is_unsettled));
  for (Change& remark : remarks) remark.wants = remark.pace;
  for (const Case& subject : cases_that_cores_change(base, head)) {
    if (rounds_of(head, subject, Pace::lockstep) < rounds_for_a_scatter)
      remarks.push_back({.subject = subject, .cases = {subject}, .wants = Pace::lockstep});
  }
  return remarks;
}

std::vector<Case> cases_that_cores_change(const Run& base, const Run& head) {
  std::vector<Case> cases = common_cases(base, head);
  std::erase_if(cases, [&](const Case& subject) {
    return std::ranges::none_of(
        std::array{Statistic::median, Statistic::mean}, [&](auto statistic) {
          const auto both =
              Instruments::of_turns(base, head, Metric::frame_ms(statistic), {&subject, 1});
          return both.all_cores() != nullptr && (both.concentration() != 0 || both.disagree(0.01));
        });
  });
  return cases;
}

}  // namespace perfd
