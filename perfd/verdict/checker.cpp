#include "perfd/verdict/checker.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace perfd {
namespace {

/// A report holds about a hundred metrics with no budget, and should seldom flag one by chance.
constexpr double moved_tail = 0.0002, same_tail = 0.05;
/// As fractions of the base. A count that repeats has no noise to rise above.
constexpr double least_notable = 0.01, least_notable_count = 0.001, most_for_same = 0.02;

void conclude(Change& change, Verdict verdict, Pace pace, bool is_provisional = false) {
  change.verdict = verdict;
  const bool wants_more = verdict == Verdict::inconclusive || is_provisional;
  change.wants = wants_more ? std::optional{pace} : std::nullopt;
}

/// Taking turns slows frames, and one core slows loading, so a limit needs rounds without those.
bool shows_level(const Run& run, const Change& change) {
  return change.metric.is_counter() || std::ranges::all_of(change.cases, [&](const Case& rung) {
           const Pace pace = run.cases.at(rung).nearest(Pace::alone);
           return pace == Pace::alone || (pace == Pace::lockstep && !change.metric.is_frame_time());
         });
}

}  // namespace

Change change_of(const Metric& metric, std::span<const Case> cases) {
  return {.subject = metric.is_per_ladder() ? cases.front().ladder() : cases.front(),
          .metric = metric,
          .cases = {cases.begin(), cases.end()}};
}

Change Checker::observe(const Metric& metric, std::span<const Case> cases) const {
  Change change = change_of(metric, cases);
  describe(change, Instruments{base_, head_, metric, cases}.best());
  return change;
}

Change Checker::apply(const Budget& budget, std::span<const Case> cases) const {
  const Metric& metric = budget.metric;
  const Instruments instruments{base_, head_, metric, cases};
  const Difference& difference = instruments.best();
  Change change = change_of(metric, cases);
  change.budget = budget;
  describe(change, difference);
  if (!has_rounds_for(change)) return change;
  if (budget.is_relative()) {
    judge_change(change, instruments, budget);
    return change;
  }

  const double level = Samples{base_, cases, pace_for_level(change)}.typical(metric);
  change.base = level;
  // A limit holds the head's own value, so the drift is a share of that.
  if (difference.base() != 0) change.drift *= std::abs(difference.head() / difference.base());
  judge_level(change, difference.tie());
  const Allowance inherited = allowance_of(budget, level, difference.tie().has_value());
  if (change.verdict == Verdict::pass || !inherited.from) return change;

  const bool head_breaks = change.verdict == Verdict::fail;
  const std::optional<double> head_level = change.head;
  const bool rises = budget.direction() > 0;
  judge_change(change, instruments,
               {.metric = metric,
                .kind = rises ? Budget::Kind::max_increase : Budget::Kind::max_decrease,
                .limit = level != 0 ? inherited.change() / std::abs(level) : 0,
                .is_fraction = true});
  // The report gives the levels, so the change is put on their scale.
  const double scale = *change.base != 0 ? level / *change.base : 1;
  for (double* amount : {&change.delta, &change.delta_bounds->low, &change.delta_bounds->high,
                         &change.round_error, &*change.allowed})
    *amount *= std::abs(scale);
  change.base = level;
  change.head = head_level;

  const bool base_breaks = base_surely_breaks(change);
  change.note = base_breaks ? inherited_note : "the base may already break this limit";
  // Either build may yet prove to be inside the limit, and then the change does not decide.
  const bool may_fail = change.verdict != Verdict::pass && head_breaks;
  if (!may_fail && (change.verdict == Verdict::fail || !base_breaks))
    conclude(change, Verdict::inconclusive, Samples{head_, cases, pace_for_level(change)}.pace());
  return change;
}

Change Checker::apply_to_head(const Budget& budget, std::span<const Case> cases) const {
  Change change = change_of(budget.metric, cases);
  change.budget = budget;
  const Samples head{head_, cases, pace_for_level(change)};
  const Difference with_itself{head, head, budget.metric, are_paired(base_, head_)};
  change.head = with_itself.base();
  change.drift = with_itself.drift();
  if (has_rounds_for(change)) judge_level(change, {});
  return change;
}

void Checker::describe(Change& change, const Difference& difference) const {
  const Metric& metric = change.metric;
  change.base = difference.base();
  change.head = difference.head();
  change.delta = difference.amount();
  change.delta_bounds = difference.bounds(rates_.pass(difference.rounds()));
  change.drift = difference.drift();
  change.rounds = difference.rounds();
  change.pace = difference.pace();
  change.overrules_one_core = change.pace == Pace::lockstep && are_paired(base_, head_) &&
                              rounds_of(head_, change.cases.front(), Pace::one_core) > 0;
  change.round_error = difference.round_error();
  const std::optional<Tie>& tie = difference.tie();
  change.exact = tie && doubt_of(tie, metric) == 0;

  const double size = std::abs(*change.base);
  const bool notable = std::abs(change.delta) >=
                       size * (tie && metric.is_counter() ? least_notable_count : least_notable);
  // A remark may rest on less than a verdict: that the count repeats in every case.
  const bool is_chance = tie && !change.exact && cases_varying_in(metric) > 0;
  const Interval sure = difference.bounds(moved_tail), likely = difference.bounds(same_tail);
  change.moved = notable && !is_chance && (sure.low > change.drift || sure.high < -change.drift);
  change.same =
      !change.moved && std::max(likely.high, -likely.low) + change.drift <= most_for_same * size;
}

bool Checker::base_surely_breaks(const Change& change) const {
  const Allowance stated = allowance_of(*change.budget, std::nullopt);
  const std::size_t rounds = Samples{base_, change.cases, pace_for_level(change)}.rounds().size();
  const Interval bounds = level_bounds(base_, change, rates_.pass(rounds));
  return shows_level(base_, change) &&
         stated.is_broken_by(bounds.end(-stated.direction) - stated.direction * change.drift);
}

Interval Checker::level_bounds(const Run& run, const Change& change, double tail) const {
  // A rung has no amount to forgive, so the drift goes into the times that choose it.
  const double drift = change.metric.is_rung() && !are_paired(base_, head_) ? least_drift : 0;
  return Samples{run, change.cases, pace_for_level(change)}.bounds(change.metric, tail, drift);
}

bool Checker::has_rounds_for(Change& change) const {
  const bool is_level = !change.budget->is_relative() || change.metric.is_rung();
  if (!is_level || shows_level(head_, change)) return true;
  change.note = "the head has not played alone";
  conclude(change, Verdict::inconclusive, Pace::alone);
  return false;
}

bool Checker::is_a_wait(const Change& change, const Difference& difference) const {
  const Metric cpu{&kinds::channel, cpu_channel, change.metric.statistic};
  if (change.metric != Metric::frame_ms(cpu.statistic) || difference.pace() != Pace::one_core ||
      !std::ranges::all_of(difference.head_rounds(), &Round::is_clocked))
    return false;
  const Difference work{base_, head_, cpu, change.cases, Pace::one_core};
  return work.amount() < difference.amount() / 3;
}

void Checker::judge_change(Change& change, const Instruments& instruments,
                           const Budget& budget) const {
  const auto doubt = [&](const Difference& one) { return doubt_of(one.tie(), change.metric); };
  const Ruling ruling =
      rule_on_change(instruments, budget, rates_, doubt, is_a_wait(change, instruments.finest()));
  describe(change, *ruling.difference);
  change.verdict = ruling.verdict;
  change.delta_bounds = ruling.bounds;
  change.allowed = ruling.allowed;
  change.wants = ruling.wants;
  change.on_all_cores = ruling.on_all_cores;
  change.note = ruling.note;
  change.moved |= ruling.verdict == Verdict::fail;
  change.same &= !change.moved;
}

void Checker::judge_level(Change& change, const std::optional<Tie>& with_base) const {
  const Metric& metric = change.metric;
  const Samples head{head_, change.cases, pace_for_level(change)};
  const std::vector<double> values = head.per_round(metric);
  change.head = head.typical(metric);
  change.rounds = std::max(values.size(), head.repeats(metric));
  change.pace = head.pace();
  change.overrules_one_core = false;
  change.round_error = standard_deviation(values);
  std::optional<Tie> tie = Tie::among(values, metric);
  if (tie) tie->rounds = change.rounds;
  // A count that one core changes has been seen to repeat only in its other rounds.
  if (tie && with_base && (!metric.is_counter() || head.repeats(metric) > 0))
    tie = {std::max(tie->rounds, with_base->rounds), std::min(tie->step, with_base->step)};

  const Allowance stated = allowance_of(*change.budget, std::nullopt);
  const double worse = stated.direction;
  Interval& bounds =
      change.head_bounds.emplace(level_bounds(head_, change, rates_.pass(values.size())));
  if (!stated.is_broken_by(bounds.end(worse) + worse * change.drift))
    return conclude(change, Verdict::pass, change.pace, tie && tie->is_early(change.rounds));

  const double fail_tail = rates_.fail(values.size());
  bounds.end(-worse) = level_bounds(head_, change, fail_tail).end(-worse);
  const double doubt = doubt_of(tie, metric);
  const bool fails = stated.is_broken_by(bounds.end(-worse) - worse * (change.drift + doubt));
  conclude(change, fails ? Verdict::fail : Verdict::inconclusive, change.pace, doubt > 0);
}

double Checker::doubt_of(const std::optional<Tie>& tie, const Metric& metric) const {
  if (!tie || tie->step == 0) return 0;
  // A toss of a coin in each round is the likeliest way to a false tie.
  const double chance = std::exp2(-static_cast<double>(tie->rounds));
  if (metric.is_timed()) return chance <= rates_.fail((tie->rounds + 1) / 2) ? 0 : tie->step;
  // Cases that toss coins mostly show it, so only those that do count as further chances. A shard
  // cannot see the others' cases.
  const std::size_t chances =
      1 + (head_.shard.of > 1 ? head_.shard.checks : cases_varying_in(metric));
  return chance * chances <= rates_.tie() ? 0 : tie->step;
}

std::size_t Checker::cases_varying_in(const Metric& metric) const {
  const auto [known, is_new] = varying_.try_emplace(metric);
  if (!is_new) return known->second;
  std::set<Case> varying;
  for (const Run* run : {&base_, &head_}) {
    for (const auto& [subject, record] : run->cases) {
      for (const Pace pace : all_paces) {
        if (record.at(pace).empty()) continue;
        const Samples samples{*run, subject, pace};
        if (samples.has(metric) && !all_equal(samples.per_round(metric))) varying.insert(subject);
      }
    }
  }
  return known->second = varying.size();
}

Pace Checker::pace_for_level(const Change& change) const {
  const Metric& metric = change.metric;
  if (metric.is_frame_time() || !are_paired(base_, head_)) return Pace::alone;
  // Rounds on one core serve for a count that is the same there, and help other checks as well.
  const bool repeats = Samples{head_, change.cases, Pace::lockstep}.repeats(metric) > 0;
  return repeats ? Pace::one_core : Pace::lockstep;
}

}  // namespace perfd
