#include "perfd/verdict/rule.hpp"

#include <algorithm>
#include <cmath>

#include "perfd/verdict/difference.hpp"

namespace perfd {
namespace {

/// The chance that a comparison fails wrongly, shared by all its budgets, cases and looks.
constexpr double false_fail_rate = 0.01;
/// The chance that a metric right at its limit passes. All must pass, so cases need not share it.
constexpr double false_pass_rate = 0.05;
/// Each look at each case is a chance for a cost just inside its budget to be estimated outside it.
constexpr double past_budget_tail = 0.1;
/// A report holds about a hundred metrics with no budget, and should seldom flag one by chance.
constexpr double moved_tail = 0.0002;
constexpr double least_notable_fraction = 0.01;
/// How much worse a time may get where the base already breaks its limit.
constexpr double worse_fraction = 0.03;

/// So that 4.12 is inside a 3% budget on 4, whatever the rounding.
bool exceeds(double value, double limit) {
  return value > limit + 1e-9 * std::abs(limit);
}

bool breaks(double value, const Budget& budget) {
  return budget.kind == Budget::Kind::max ? exceeds(value, budget.limit)
                                          : exceeds(budget.limit, value);
}

/// Taking turns slows frames, so a limit on their time needs a build that played alone.
Pace pace_for_level(const Metric& metric) {
  return metric.is_frame_time() ? Pace::alone : Pace::lockstep;
}

void conclude(Change& change, Verdict verdict, Pace settled_by) {
  change.verdict = verdict;
  change.wants = verdict == Verdict::inconclusive ? std::optional{settled_by} : std::nullopt;
}

}  // namespace

/// Both sides' rounds for one metric, at the pace that suits a ratio.
class Rule::Sides {
 public:
  Sides(const Rule& rule, const Metric& of_metric, std::span<const Case> of_cases)
      : metric{of_metric},
        cases{of_cases},
        paired{are_paired(rule.base_, rule.head_)},
        base{rule.base_, cases, pace_for_ratios(rule.base_, rule.head_)},
        head{rule.head_, cases, pace_for_ratios(rule.base_, rule.head_)},
        difference{base, head, metric, paired} {}

  const Metric& metric;
  std::span<const Case> cases;
  bool paired;
  Samples base, head;
  Difference difference;
};

Change change_of(const Metric& metric, std::span<const Case> cases) {
  return {.subject = metric.is_per_ladder() ? cases.front().ladder() : cases.front(),
          .metric = metric,
          .cases = {cases.begin(), cases.end()}};
}

Rule::Rule(const Run& base, const Run& head, std::size_t tests) : base_{base}, head_{head} {
  // Runs made apart were not stopped by their results, so they are looked at once.
  const double look_count = are_paired(base, head) ? looks.size() : 1;
  fail_tail_ = false_fail_rate / look_count / static_cast<double>(std::max<std::size_t>(tests, 1));
  pass_tail_ = false_pass_rate / look_count;
}

Change Rule::observe(const Metric& metric, std::span<const Case> cases) const {
  return describe({*this, metric, cases});
}

Change Rule::apply(const Budget& budget, std::span<const Case> cases) const {
  const Sides sides{*this, budget.metric, cases};
  Change change = describe(sides);
  change.budget = budget;
  if (budget.is_relative()) {
    judge_increase(change, sides, budget.allowed_increase(*change.base));
    return change;
  }
  change.base = Samples{base_, cases, pace_for_level(budget.metric)}.typical(budget.metric);
  judge_level(change);
  if (change.head_bounds && change.verdict != Verdict::pass && breaks(*change.base, budget)) {
    excuse_if_no_worse(change, sides);
  }
  return change;
}

Change Rule::apply_to_head(const Budget& budget, std::span<const Case> cases) const {
  Change change = change_of(budget.metric, cases);
  change.budget = budget;
  judge_level(change);
  return change;
}

double Rule::tightest_budget(double round_error, std::size_t rounds) const {
  const auto count = static_cast<double>(rounds);
  const Estimate none{0, round_error / std::sqrt(count), count - 1};
  const double bad_luck = none.bounds(0.05).high;
  // From twice the budget down to half of it is one and a half budgets.
  return std::max(none.bounds(pass_tail_).high + bad_luck,
                  (none.bounds(fail_tail_).high + bad_luck) / 1.5);
}

Change Rule::describe(const Sides& sides) const {
  const Difference& difference = sides.difference;
  Change change = change_of(sides.metric, sides.cases);
  change.base = difference.base();
  change.head = difference.head();
  change.rounds = std::min(sides.base.round_count(), sides.head.round_count());
  change.exact = difference.is_exact();

  if (sides.metric.kind == Metric::Kind::smooth_60_up_to) {
    const Interval before = sides.base.bounds(sides.metric, moved_tail);
    const Interval after = sides.head.bounds(sides.metric, moved_tail);
    change.delta = *change.head - *change.base;
    change.moved = after.high < before.low || after.low > before.high;
    return change;
  }

  change.delta = difference.amount();
  change.delta_bounds = difference.bounds(pass_tail_);
  change.drift = difference.drift();
  const Interval sure = difference.bounds(moved_tail);
  const bool notable = (change.exact && sides.metric.is_counter()) ||
                       std::abs(change.delta) >= least_notable_fraction * std::abs(*change.base);
  change.moved = notable && (sure.low > change.drift || sure.high < -change.drift);
  return change;
}

void Rule::judge_increase(Change& change, const Sides& sides, double allowed) const {
  const Difference& difference = sides.difference;
  Interval& bounds = change.delta_bounds.emplace(difference.bounds(pass_tail_));
  bounds.high += difference.hidden_by_load();
  if (!exceeds(bounds.high, allowed)) return conclude(change, Verdict::pass, Pace::lockstep);

  // Half the budget, not zero: or a real but affordable cost would fail whenever noise lifted it.
  bounds.low = difference.bounds(fail_tail_).low;
  const bool beyond_doubt =
      exceeds(difference.bounds(past_budget_tail).low - difference.drift(), allowed) &&
      bounds.low - difference.drift() > allowed / 2;
  change.moved |= beyond_doubt;
  conclude(change, beyond_doubt ? Verdict::fail : Verdict::inconclusive, Pace::lockstep);
}

void Rule::judge_level(Change& change) const {
  const Budget& budget = *change.budget;
  const Pace pace = pace_for_level(change.metric);
  const Samples head{head_, change.cases, pace};
  change.head = head.typical(change.metric);
  change.rounds = head.round_count();

  const auto never_alone = [&](const Case& rung) { return head_.cases.at(rung).alone.empty(); };
  if (pace == Pace::alone && std::ranges::any_of(change.cases, never_alone)) {
    change.note = "the head has not played alone";
    return conclude(change, Verdict::inconclusive, pace);
  }

  const bool is_max = budget.kind == Budget::Kind::max;
  const auto worst = is_max ? &Interval::high : &Interval::low;
  const auto best = is_max ? &Interval::low : &Interval::high;
  Interval& bounds = change.head_bounds.emplace(head.bounds(change.metric, pass_tail_));
  if (!breaks(bounds.*worst, budget)) return conclude(change, Verdict::pass, pace);
  bounds.*best = head.bounds(change.metric, fail_tail_).*best;
  const double forgiven = bounds.*best + (is_max ? -change.drift : change.drift);
  conclude(change, breaks(forgiven, budget) ? Verdict::fail : Verdict::inconclusive, pace);
}

void Rule::excuse_if_no_worse(Change& change, const Sides& sides) const {
  change.note = "the base already breaks this limit";
  const Pace pace = pace_for_level(change.metric);
  if (change.budget->kind == Budget::Kind::max) {
    const double slack = change.exact && change.metric.is_counter() ? 0 : worse_fraction;
    const bool surely_breaks = change.verdict == Verdict::fail;
    judge_increase(change, sides, slack * std::abs(sides.difference.base()));
    // Being worse is no fault in a head that may yet prove to be inside the limit.
    if (change.verdict == Verdict::fail && !surely_breaks)
      conclude(change, Verdict::inconclusive, pace);
    return;
  }
  if (*change.head >= *change.base) return conclude(change, Verdict::pass, pace);
  const Interval before = Samples{base_, change.cases, pace}.bounds(change.metric, fail_tail_);
  const bool lower = change.verdict == Verdict::fail && change.head_bounds->high < before.low;
  conclude(change, lower ? Verdict::fail : Verdict::inconclusive, pace);
}

}  // namespace perfd
