#include "perfd/driver/trial.hpp"

#include <algorithm>

#include "perfd/explain/causes.hpp"
#include "perfd/explain/compare.hpp"
#include "perfd/model/selection.hpp"
#include "perfd/verdict/judge.hpp"
#include "perfd/verdict/other_work.hpp"

namespace perfd {

Trial run_trial(const Build& base, const Build& head, const Plan& plan, const Testbed& testbed) {
  RunPair runs = measure_until_decided(base, head, plan, testbed);
  Comparison comparison = compare(runs.base, runs.head, plan.config.budgets);
  if (plan.counts_other_work) {
    count_other_work(comparison.changes);
    comparison.verdict = worst_of(comparison.changes);
    std::ranges::stable_sort(comparison.changes, std::greater{}, &Change::verdict);
  }
  return {std::move(runs), std::move(comparison)};
}

Plan narrowed_to(Plan plan, std::span<const Change> checks) {
  std::vector<Case> cases;
  plan.config.budgets.clear();
  for (const Change& change : checks) {
    cases.insert(cases.end(), change.cases.begin(), change.cases.end());
    Budget& budget = plan.config.budgets.emplace_back(change.budget.value());
    budget.scene = change.subject.scene;
    budget.size = change.subject.size;
    budget.entities = change.subject.entities;
    budget.may_be_absent = true;
    if (change.exact && change.metric.is_counter())
      budget.metric.quantity.measured = Measured::exact;
  }
  plan.suite = Selection::covering({.suite = plan.suite.name}, cases).apply_to(plan.config);
  plan.config.suites = {{plan.suite.name, plan.suite}};
  plan.scenes_may_be_absent = plan.counts_other_work = true;
  plan.rule.stop_at_failure = true;
  // One round cannot decide a time, but does decide a counter that is known to repeat.
  plan.rule.min_rounds = 1;
  return plan;
}

std::vector<Change> run_narrow_trial(const Build& base, const Build& head, const Plan& plan,
                                     const Testbed& testbed) {
  const RunPair runs = measure_until_decided(base, head, plan, testbed);
  std::vector<Change> changes = judge(runs.base, runs.head, plan.config.budgets);
  if (plan.counts_other_work) count_other_work(changes);
  for (Change& change : changes) {
    if (change.moved && !change.other_work)
      change.causes = find_causes(runs.base, runs.head, change);
  }
  return changes;
}

}  // namespace perfd
