#include "perfd/driver/investigation.hpp"

#include <array>

#include "perfd/explain/compare.hpp"
#include "perfd/model/selection.hpp"

namespace perfd {

TestResult Trial::result() const {
  constexpr std::array results{TestResult::good, TestResult::unknown, TestResult::bad};
  return results.at(static_cast<std::size_t>(comparison.verdict));
}

Trial Investigation::try_commit(const std::string& commit) const {
  RunPair runs = measure_until_decided(good, build(commit), plan, testbed);
  Comparison comparison = compare(runs.base, runs.head, plan.config.budgets);
  return {std::move(runs), std::move(comparison)};
}

Investigation Investigation::narrowed_to(const Comparison& failure) const {
  std::vector<Case> cases;
  std::vector<Budget> broken;
  for (const Change& change : failure.changes) {
    if (change.verdict != Verdict::fail) continue;
    cases.insert(cases.end(), change.cases.begin(), change.cases.end());
    Budget& budget = broken.emplace_back(*change.budget);
    budget.scene = change.subject.scene;
    budget.size = change.subject.size;
    budget.entities = change.subject.entities;
    if (change.exact && change.metric.is_counter())
      budget.metric.quantity.measured = Measured::exact;
  }

  Investigation narrow = *this;
  auto& [config, suite, rule] = narrow.plan;
  suite = Selection::covering({.suite = suite.name}, cases).apply_to(config);
  config.suites = {{suite.name, suite}};
  config.budgets = std::move(broken);
  rule.stop_at_failure = true;
  // One round cannot decide a time, but does decide a counter that is known to repeat.
  rule.min_rounds = 1;
  return narrow;
}

}  // namespace perfd
