#include "perfd/driver/investigation.hpp"

#include <array>

#include "perfd/explain/compare.hpp"
#include "perfd/model/selection.hpp"

namespace perfd {

TestResult Trial::result() const {
  constexpr std::array results{TestResult::good, TestResult::unknown, TestResult::bad};
  return results.at(static_cast<std::size_t>(comparison.verdict));
}

Investigation::Investigation(Build good, Config judge, Suite suite, LockstepOptions options,
                             Builder build, Monitor monitor)
    : good_{std::move(good)},
      judge_{std::move(judge)},
      suite_{std::move(suite)},
      options_{options},
      build_{std::move(build)},
      monitor_{std::move(monitor)} {}

Trial Investigation::try_commit(const std::string& commit) const {
  RunPair runs = measure_in_lockstep(good_, build_(commit), judge_, suite_, options_, monitor_);
  Comparison comparison = compare(runs.base, runs.head, judge_.budgets);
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
  narrow.suite_ = Selection::covering({.suite = suite_.name}, cases).apply_to(judge_);
  narrow.judge_.suites = {{suite_.name, narrow.suite_}};
  narrow.judge_.budgets = std::move(broken);
  narrow.options_.rule.stop_at_failure = true;
  // One round cannot decide a time, but does decide a counter that is known to repeat.
  narrow.options_.rule.min_rounds = 1;
  return narrow;
}

}  // namespace perfd
