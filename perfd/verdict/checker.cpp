#include "perfd/verdict/checker.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace perfd {
namespace {

/// Each look at each case is a chance for a cost just inside its budget to be estimated outside it.
constexpr double past_budget_tail = 0.1;
/// A report holds about a hundred metrics with no budget, and should seldom flag one by chance.
constexpr double moved_tail = 0.0002;
constexpr double least_notable_fraction = 0.01;

/// The ends of an interval, as a budget sees them.
double Interval::* worst_end(double direction) {
  return direction > 0 ? &Interval::high : &Interval::low;
}
double Interval::* best_end(double direction) {
  return worst_end(-direction);
}

void conclude(Change& change, Verdict verdict, Pace pace, bool is_provisional = false) {
  change.verdict = verdict;
  const bool wants_more = verdict == Verdict::inconclusive || is_provisional;
  change.wants = wants_more ? std::optional{pace} : std::nullopt;
}

/// Taking turns slows frames, so a limit on their time needs a build that played alone.
bool shows_level(const Run& run, const Change& change) {
  const auto never_alone = [&](const Case& rung) { return run.cases.at(rung).alone.empty(); };
  return !change.metric.is_frame_time() || std::ranges::none_of(change.cases, never_alone);
}

bool is_early(const std::optional<Tie>& tie, const Change& change) {
  return tie && tie->step > 0 && change.rounds < rounds_to_trust_a_tie;
}

}  // namespace

Change change_of(const Metric& metric, std::span<const Case> cases) {
  return {.subject = metric.is_per_ladder() ? cases.front().ladder() : cases.front(),
          .metric = metric,
          .cases = {cases.begin(), cases.end()}};
}

Change Checker::observe(const Metric& metric, std::span<const Case> cases) const {
  return describe(metric, cases, {base_, head_, metric, cases});
}

Change Checker::apply(const Budget& budget, std::span<const Case> cases) const {
  const Metric& metric = budget.metric;
  const Difference difference{base_, head_, metric, cases};
  Change change = describe(metric, cases, difference);
  change.budget = budget;
  if (!has_rounds_for(change)) return change;
  if (budget.is_relative()) {
    judge_change(change, difference, allowance_of(budget, change.base));
    return change;
  }

  change.base = Samples{base_, cases, pace_for_level(metric)}.typical(metric);
  // A limit holds the head's own value, so the drift is a share of that.
  if (difference.base() != 0) change.drift *= std::abs(difference.head() / difference.base());
  judge_level(change, difference.tie());
  const Allowance inherited = allowance_of(budget, change.base, difference.tie().has_value());
  if (change.verdict == Verdict::pass || !inherited.from) return change;

  const bool head_breaks = change.verdict == Verdict::fail;
  change.drift = difference.drift();
  const bool base_breaks = base_surely_breaks(change);
  change.note =
      base_breaks ? "the base already breaks this limit" : "the base may already break this limit";
  judge_change(change, difference, inherited);
  // Either build may yet prove to be inside the limit, and then the change does not decide.
  if (change.verdict == Verdict::fail ? !head_breaks : !base_breaks)
    conclude(change, Verdict::inconclusive, pace_for_level(metric));
  return change;
}

Change Checker::apply_to_head(const Budget& budget, std::span<const Case> cases) const {
  Change change = change_of(budget.metric, cases);
  change.budget = budget;
  const Samples head{head_, cases, pace_for_level(budget.metric)};
  const Difference with_itself{head, head, budget.metric, are_paired(base_, head_)};
  change.head = with_itself.base();
  change.drift = with_itself.drift();
  if (has_rounds_for(change)) judge_level(change, {});
  return change;
}

Change Checker::describe(const Metric& metric, std::span<const Case> cases,
                         const Difference& difference) const {
  Change change = change_of(metric, cases);
  change.base = difference.base();
  change.head = difference.head();
  change.delta = difference.amount();
  change.delta_bounds = difference.bounds(rates_.pass);
  change.drift = difference.drift();
  change.rounds = difference.rounds();
  const std::optional<Tie>& tie = difference.tie();
  change.exact = tie && doubt_of(tie, metric) == 0;

  const Interval sure = difference.bounds(moved_tail);
  const bool notable = (tie && metric.is_counter()) ||
                       std::abs(change.delta) >= least_notable_fraction * std::abs(*change.base);
  // A remark may rest on less than a verdict: that the count repeats in every case.
  const bool is_chance = tie && !change.exact && cases_varying_in(metric) > 0;
  change.moved = notable && !is_chance && (sure.low > change.drift || sure.high < -change.drift);
  return change;
}

bool Checker::base_surely_breaks(const Change& change) const {
  const Allowance stated = allowance_of(*change.budget, std::nullopt);
  const Interval bounds = level_bounds(base_, change, rates_.pass);
  return shows_level(base_, change) &&
         stated.is_broken_by(bounds.*best_end(stated.direction) - stated.direction * change.drift);
}

Interval Checker::level_bounds(const Run& run, const Change& change, double tail) const {
  // A rung has no amount to forgive, so the drift goes into the times that choose it.
  const double drift = change.metric.is_rung() && !are_paired(base_, head_) ? least_drift : 0;
  return Samples{run, change.cases, pace_for_level(change.metric)}.bounds(change.metric, tail,
                                                                          drift);
}

bool Checker::has_rounds_for(Change& change) const {
  const bool is_level = !change.budget->is_relative() || change.metric.is_rung();
  if (!is_level || shows_level(head_, change)) return true;
  change.note = "the head has not played alone";
  conclude(change, Verdict::inconclusive, Pace::alone);
  return false;
}

void Checker::judge_change(Change& change, const Difference& difference,
                           const Allowance& allowance) const {
  const double direction = allowance.direction;
  const Pace pace = change.metric.is_rung() ? Pace::alone : Pace::lockstep;
  const auto breaks = [&](double delta) { return allowance.is_broken_by(*allowance.from + delta); };
  Interval& bounds = change.delta_bounds.emplace(difference.bounds(rates_.pass));
  if (!breaks(bounds.*worst_end(direction) + direction * change.drift))
    return conclude(change, Verdict::pass, pace, is_early(difference.tie(), change));

  const auto best = best_end(direction);
  const double doubt = doubt_of(difference.tie(), change.metric);
  const double forgiven = direction * (change.drift + doubt);
  bounds.*best = difference.bounds(rates_.fail).*best;
  // Half the budget, not zero: or a real but affordable cost would fail whenever noise lifted it.
  const bool fails = breaks(difference.bounds(past_budget_tail).*best - forgiven) &&
                     breaks(2 * (bounds.*best - forgiven));
  change.moved |= fails;
  conclude(change, fails ? Verdict::fail : Verdict::inconclusive, pace, doubt > 0);
}

void Checker::judge_level(Change& change, const std::optional<Tie>& with_base) const {
  const Metric& metric = change.metric;
  const Pace pace = pace_for_level(metric);
  const Samples head{head_, change.cases, pace};
  const std::vector<double> values = head.per_round(metric);
  change.head = head.typical(metric);
  change.rounds = values.size();
  std::optional<Tie> tie = Tie::among(values, metric);
  if (tie && with_base)
    tie = {std::max(tie->rounds, with_base->rounds), std::min(tie->step, with_base->step)};

  const Allowance stated = allowance_of(*change.budget, std::nullopt);
  const double direction = stated.direction;
  Interval& bounds = change.head_bounds.emplace(level_bounds(head_, change, rates_.pass));
  if (!stated.is_broken_by(bounds.*worst_end(direction) + direction * change.drift))
    return conclude(change, Verdict::pass, pace, is_early(tie, change));

  const auto best = best_end(direction);
  bounds.*best = level_bounds(head_, change, rates_.fail).*best;
  const double doubt = doubt_of(tie, metric);
  const bool fails = stated.is_broken_by(bounds.*best - direction * (change.drift + doubt));
  conclude(change, fails ? Verdict::fail : Verdict::inconclusive, pace, doubt > 0);
}

double Checker::doubt_of(const std::optional<Tie>& tie, const Metric& metric) const {
  if (!tie || tie->step == 0) return 0;
  // A toss of a coin in each round is the likeliest way to a false tie.
  const double chance = std::exp2(-static_cast<double>(tie->rounds));
  if (metric.is_timed()) return chance <= rates_.fail ? 0 : tie->step;
  // Cases that toss coins mostly show it, so only those that do count as further chances. A shard
  // cannot see the others' cases.
  const std::size_t chances =
      1 + (head_.shard.of > 1 ? head_.shard.checks : cases_varying_in(metric));
  return chance * chances <= rates_.tie ? 0 : tie->step;
}

std::size_t Checker::cases_varying_in(const Metric& metric) const {
  const auto [known, is_new] = varying_.try_emplace(metric);
  if (!is_new) return known->second;
  std::set<Case> varying;
  for (const Run* run : {&base_, &head_}) {
    for (const auto& [subject, record] : run->cases) {
      const Samples samples{*run, subject, pace_for_ratios(base_, head_, metric)};
      if (samples.has(metric) && !all_equal(samples.per_round(metric))) varying.insert(subject);
    }
  }
  return known->second = varying.size();
}

Pace Checker::pace_for_level(const Metric& metric) const {
  return metric.is_frame_time() ? Pace::alone : pace_for_ratios(base_, head_, metric);
}

}  // namespace perfd
