#include "perfd/verdict/judge.hpp"

#include <algorithm>
#include <set>

#include "perfd/model/samples.hpp"
#include "perfd/support/error.hpp"
#include "perfd/support/text.hpp"
#include "perfd/verdict/rule.hpp"
#include "perfd/verdict/sameness.hpp"

namespace perfd {
namespace {

using Cases = std::vector<Case>;

/// A budget on one case or one ladder.
struct Test {
  const Budget& budget;
  Cases cases;
};

Cases found_in(const Run& run, Cases cases) {
  std::erase_if(cases, [&](const Case& subject) { return !run.cases.contains(subject); });
  return cases;
}

bool reports(const Run& run, const Test& test) {
  const Cases cases = found_in(run, test.cases);
  const Metric& metric = test.budget.metric;
  if (cases.empty()) return false;
  if (metric.is_sameness()) return can_show_sameness(run.cases.at(cases.front()), metric);
  return Samples{run, cases, Pace::lockstep}.has(metric);
}

[[noreturn]] void reject_unknown_metric(const Budget& budget, const Run& run) {
  const Metric& metric = budget.metric;
  if (metric.kind == Metric::Kind::marginal_us) {
    throw Error{"{}: marginal_us needs a ladder of at least two rungs", budget.origin};
  }
  if (metric.is_sameness()) {
    throw Error{"{}: {} needs the game to answer `capture` with {}", budget.origin, metric.name(),
                metric.kind == Metric::Kind::state_changed ? "a state hash" : "an image"};
  }
  if (metric.series.empty()) throw Error{"{}: neither run has {}", budget.origin, metric.name()};

  const bool is_scope = metric.kind == Metric::Kind::scope;
  std::set<std::string> known;
  for (const auto& [subject, record] : run.cases) {
    const Round& round = record.any_round();
    for (const auto& [name, frames] : is_scope ? round.scopes : round.channels) known.insert(name);
  }
  throw Error{"{}: no case that this budget covers has a {} \"{}\"{}", budget.origin,
              is_scope ? "scope" : "channel", metric.series,
              suggestion(metric.series, std::vector(known.begin(), known.end()))};
}

/// What a budget is applied to: each case that it covers, or each ladder.
std::vector<Cases> groups_of(const Budget& budget, Cases cases) {
  std::erase_if(cases, [&](const Case& subject) { return !budget.covers(subject); });
  std::vector<Cases> groups;
  if (budget.metric.is_per_ladder()) {
    for (auto& [ladder, rungs] : ladders_of(cases)) groups.push_back(std::move(rungs));
  } else {
    for (const Case& subject : cases) groups.push_back({subject});
  }
  return groups;
}

std::vector<Test> tests_of(const Budget& budget, const Run& base, const Run& head,
                           const Cases& cases) {
  std::vector<Cases> groups = groups_of(budget, cases);
  std::vector<Test> tests;
  for (Cases& group : groups) {
    Test test{budget, std::move(group)};
    if (reports(base, test) || reports(head, test)) tests.push_back(std::move(test));
  }
  const bool may_be_absent = budget.may_be_absent || head.shard.is_part();
  if (tests.empty() && !groups.empty() && !may_be_absent) reject_unknown_metric(budget, head);
  return tests;
}

/// Deleting what a budget watches is no way to meet it.
Change vanished(const Test& test, const Run& base, const Run& head) {
  const Metric& metric = test.budget.metric;
  const Cases cases = found_in(base, test.cases);
  Change change = change_of(metric, cases);
  change.budget = test.budget;
  if (!metric.is_sameness()) change.base = Samples{base, cases, Pace::alone}.typical(metric);
  change.verdict = Verdict::fail;

  const SceneInfo scene{change.subject.scene, cases.front().entities.has_value()};
  if (std::ranges::find(head.game.scenes, scene) == head.game.scenes.end()) {
    change.note = "the head no longer has this scene";
  } else if (metric.kind == Metric::Kind::channel && head.cases.contains(change.subject)) {
    change.note = "the head no longer reports this channel";
  } else if (metric.is_sameness() && head.cases.contains(change.subject)) {
    change.note = "the head no longer captures this";
  } else {
    change.note = "the head's run did not measure this";
    change.verdict = Verdict::inconclusive;
  }
  return change;
}

/// Why no number of rounds would make the two sides' values comparable; empty if they are.
std::string mismatch(const Change& change, const Run& base, const Run& head) {
  for (const Case& subject : change.cases) {
    const CaseRecord& before = base.cases.at(subject);
    const CaseRecord& after = head.cases.at(subject);
    if (before.any_round().framebuffer != after.any_round().framebuffer) {
      return fmt::format("the base drew at {}, the head at {}",
                         to_string(before.any_round().framebuffer),
                         to_string(after.any_round().framebuffer));
    }
    if (change.metric.is_frame_time() && change.budget->is_relative() &&
        before.alone.empty() != after.alone.empty()) {
      return "one run played alone, and the other in turns, which is slower";
    }
  }
  return {};
}

std::optional<Change> run_test(const Test& test, const Rule& rule, const Run& base,
                               const Run& head) {
  const Test shared{test.budget, found_in(base, found_in(head, test.cases))};
  const bool in_base = reports(base, shared);
  const bool in_head = reports(head, shared);
  // A scope that one side omits took no time there.
  const bool is_scope = test.budget.metric.kind == Metric::Kind::scope;
  const bool is_sameness = test.budget.metric.is_sameness();
  if (is_sameness && in_base && in_head) {
    return judge_sameness(test.budget, shared.cases.front(), base, head);
  }
  if (is_scope ? in_base || in_head : in_base && in_head) {
    Change change = rule.apply(test.budget, shared.cases);
    if (!in_head) change.note = "the head no longer enters this scope";
    if (std::string why = mismatch(change, base, head); !why.empty()) {
      change.verdict = Verdict::inconclusive;
      change.wants.reset();
      change.note = std::move(why);
    }
    return change;
  }
  if (!reports(head, test)) return vanished(test, base, head);
  if (test.budget.is_relative() || is_sameness) return std::nullopt;
  return rule.apply_to_head(test.budget, found_in(head, test.cases));
}

}  // namespace

std::vector<Change> judge(const Run& base, const Run& head, std::span<const Budget> budgets) {
  Cases either;
  std::ranges::set_union(cases_of(base), cases_of(head), std::back_inserter(either));
  std::vector<Test> tests;
  for (const Budget& budget : budgets) {
    std::ranges::move(tests_of(budget, base, head, either), std::back_inserter(tests));
  }

  const Rule rule{base, head, std::max(tests.size(), head.shard.checks)};
  std::vector<Change> changes;
  for (const Test& test : tests) {
    if (auto change = run_test(test, rule, base, head)) changes.push_back(std::move(*change));
  }
  return changes;
}

std::size_t count_checks(std::span<const Budget> budgets, const std::vector<Case>& cases) {
  std::size_t count = 0;
  for (const Budget& budget : budgets) count += groups_of(budget, cases).size();
  return count;
}

}  // namespace perfd
