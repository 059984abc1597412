#include "perfd/verdict/config_edits.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>

#include <fmt/core.h>

namespace perfd {
namespace {

bool has_same_target(const Budget& one, const Budget& other) {
  const auto target = [](const Budget& budget) {
    return std::tie(budget.metric, budget.kind, budget.is_fraction, budget.scene, budget.entities,
                    budget.size);
  };
  return target(one) == target(other);
}

bool is_as_strict(const Budget& budget, const Budget& as) {
  return has_same_target(budget, as) &&
         (budget.kind == Budget::Kind::min ? budget.limit >= as.limit : budget.limit <= as.limit) &&
         budget.ignore_below_ms <= as.ignore_below_ms && budget.tolerance <= as.tolerance;
}

bool is_upheld(const Budget& budget, const Config& by) {
  return std::ranges::any_of(by.budgets,
                             [&](const Budget& other) { return is_as_strict(other, budget); });
}

}  // namespace

std::vector<Budget> budgets_for_step(const Config& base, const Config& head) {
  std::vector<Budget> budgets = base.budgets;
  std::ranges::copy_if(head.budgets, std::back_inserter(budgets), [&](const Budget& budget) {
    return !budget.is_relative() && !budget.metric.is_sameness() && !is_upheld(budget, base);
  });
  return budgets;
}

std::vector<std::string> warn_of_edits(const Config& base, const Config& head,
                                       const std::string& suite) {
  std::vector<std::string> warnings;
  for (const Budget& budget : base.budgets) {
    if (is_upheld(budget, head)) continue;
    const auto successor = std::ranges::find_if(
        head.budgets, [&](const Budget& other) { return has_same_target(other, budget); });
    const bool has_new_limit = successor != head.budgets.end() && successor->limit != budget.limit;
    warnings.push_back(fmt::format(
        "this change {} the budget of {} on {}{}; the base's budgets still judge it",
        successor != head.budgets.end() ? "loosens" : "drops or rewrites", budget.describe_limit(),
        budget.metric.label(), has_new_limit ? " to " + successor->describe_limit() : ""));
  }
  const auto is_new = [&](const Budget& budget) { return !is_upheld(budget, base); };
  if (warnings.empty() && std::ranges::any_of(head.budgets, is_new)) {
    warnings.emplace_back("this change adds or tightens budgets; they apply once it is the base");
  }
  if (head.channels != base.channels)
    warnings.emplace_back("this change edits `channels`; the base's applied");
  if (head.suspend != base.suspend)
    warnings.emplace_back("this change edits `suspend`; the base's applied");
  if (!head.suites.contains(suite) || head.suites.at(suite) != base.suite(suite)) {
    warnings.push_back(
        fmt::format("this change edits suite \"{}\"; both sides played the base's", suite));
  }
  return warnings;
}

}  // namespace perfd
