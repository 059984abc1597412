#include "perfd/verdict/change_rule.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "perfd/verdict/budget_rule.hpp"

namespace perfd {
namespace {

/// Each look at each case is a chance for a cost just inside its budget to be estimated outside it.
constexpr double past_budget_tail = 0.1;
/// For bounds on all cores. It takes little for them to be given more rounds, more for them to
/// agree with one core, and much to do so where the builds use their threads differently.
constexpr double objection_tail = 0.1, agreement_tail = 0.005, certain_tail = 0.0005;
/// A pass on one core waits until all cores rule out this much beyond the budget, as a fraction.
constexpr double widest_blind_spot = 0.15;

/// A worsening, and the most of it that a budget takes.
struct Limit {
  Limit(const Budget& budget, double base) : allowance{allowance_of(budget, base)} {}

  double amount() const { return allowance.change(); }
  bool is_broken_by(double delta) const { return allowance.is_broken_by(*allowance.from + delta); }
  bool holds(const Interval& bounds) const {
    return !is_broken_by(bounds.end(allowance.direction));
  }
  bool is_past(const Interval& bounds) const {
    return is_broken_by(bounds.end(-allowance.direction));
  }

  Allowance allowance;
};

Ruling rule_on(const Difference& difference, const Limit& to_pass, const Limit& to_fail,
               const ErrorRates& rates, const TieDoubt& doubt_of) {
  const double worse = to_pass.allowance.direction;
  const std::size_t rounds = difference.rounds();
  Ruling ruling{.difference = &difference,
                .bounds = difference.bounds(rates.pass(rounds)),
                .allowed = to_pass.amount(),
                .wants = difference.pace()};
  if (!to_pass.is_broken_by(ruling.bounds.end(worse) + worse * difference.drift())) {
    ruling.verdict = Verdict::pass;
    const std::optional<Tie>& tie = difference.tie();
    if (!tie || !tie->is_early(rounds)) ruling.wants.reset();
    return ruling;
  }

  const double doubt = doubt_of(difference);
  const double forgiven = worse * (difference.drift() + doubt);
  ruling.bounds.end(-worse) = difference.bounds(rates.fail(rounds)).end(-worse);
  // Half the budget, not zero: or a real but affordable cost would fail whenever noise lifted it.
  if (to_fail.is_broken_by(difference.bounds(past_budget_tail).end(-worse) - forgiven) &&
      to_fail.is_broken_by(2 * (ruling.bounds.end(-worse) - forgiven))) {
    ruling.verdict = Verdict::fail;
    if (doubt == 0) ruling.wants.reset();
  }
  return ruling;
}

/// Whether it takes rounds on all cores to decide, given what one core has made of it.
bool needs_all_cores(const Ruling& one, const Instruments& instruments, const Limit& on_one,
                     const Limit& on_all) {
  const Interval likely = instruments.rough_bounds(objection_tail);
  const Interval sure = instruments.rough_bounds(certain_tail);
  const int concentration = instruments.concentration();
  const bool leans_to_fail =
      one.verdict == Verdict::fail || on_one.is_broken_by(instruments.finest().amount());
  const bool objects = leans_to_fail
                           ? on_all.holds(likely) || (concentration < 0 && !on_all.is_past(sure))
                           : on_all.is_past(likely) || (concentration > 0 && !on_all.holds(sure));
  if (objects || one.verdict != Verdict::inconclusive) return objects;

  // The work fits the budget, but might not if all of it fell on the frame's longest chain.
  const Interval work = instruments.finest().bounds(objection_tail);
  const bool is_between = on_one.holds(work) && on_all.is_past(work);
  // With many cores, a frame is so much shorter that a few percent of it is the finer measure.
  const double rough_error =
      (likely.high - likely.low) / 2.6 * std::sqrt(instruments.all_cores()->rounds());
  const bool is_coarser = on_one.amount() > 2 * on_all.amount() &&
                          instruments.finest().round_error() > 1.5 * rough_error;
  // Where one core is close to the line, all may be far from it.
  const bool is_clearer = on_all.holds(sure) || (!leans_to_fail && concentration < 0);
  return is_between || is_coarser || is_clearer;
}

/// Has a verdict from one core wait for all cores to have had their say.
void await_all_cores(Ruling& one, const Instruments& instruments, const Limit& on_all) {
  const Difference& all = *instruments.all_cores();
  const double worse = on_all.allowance.direction, base = std::abs(all.base());
  const Interval sure = instruments.rough_bounds(agreement_tail);
  if (base > 0) one.on_all_cores = {sure.low / base, sure.high / base};
  if (one.verdict == Verdict::fail && !on_all.is_past(sure) && all.rounds() < rounds_for_a_scatter)
    one.wants = Pace::lockstep;
  if (one.verdict != Verdict::pass || base == 0 ||
      !on_all.is_broken_by(sure.end(worse) - worse * widest_blind_spot * base))
    return;
  one.verdict = Verdict::inconclusive;
  one.wants = Pace::lockstep;
  one.note = fmt::format("{} {:+.0f}%", noisy_cores_note, 100 * sure.end(worse) / base);
}

/// A lost thread costs nothing while other programs have the cores, but it would cost a player.
Ruling withhold_where_crowded(Ruling ruling, const Instruments& instruments) {
  if (ruling.verdict != Verdict::pass || !instruments.is_loss_crowded_out()) return ruling;
  ruling.verdict = Verdict::inconclusive;
  ruling.note = crowded_out_note;
  constexpr std::size_t rounds_to_await_a_lull = 5;
  ruling.wants.reset();
  if (instruments.widest().rounds() < rounds_to_await_a_lull) ruling.wants = Pace::lockstep;
  return ruling;
}

}  // namespace

Ruling rule_on_change(const Instruments& instruments, const Budget& budget, const ErrorRates& rates,
                      const TieDoubt& doubt_of, bool is_a_wait) {
  const Difference& finest = instruments.finest();
  const Limit own{budget, finest.base()};
  if (instruments.all_cores() == nullptr)
    return withhold_where_crowded(rule_on(finest, own, own, rates, doubt_of), instruments);

  // Extra work delays a frame by at most its own length, so it passes if it fits the shorter frame.
  // More cores may share work out, but not a wait.
  const Limit on_all{budget, instruments.all_cores()->base()};
  const Limit& tighter = on_all.amount() < own.amount() ? on_all : own;
  Ruling one = rule_on(finest, tighter, is_a_wait ? tighter : own, rates, doubt_of);
  Ruling all = rule_on(*instruments.all_cores(), on_all, on_all, rates.second_opinion(), doubt_of);

  // Rounds that agree exactly are luck, if the same game's others do not.
  if (all.difference->tie() && !finest.tie() && all.difference->rounds() < rounds_to_trust_a_tie) {
    all.verdict = Verdict::inconclusive;
    all.wants = Pace::lockstep;
  }
  if (all.verdict == Verdict::inconclusive ? needs_all_cores(one, instruments, own, on_all)
                                           : all.verdict != one.verdict)
    return withhold_where_crowded(all, instruments);
  await_all_cores(one, instruments, on_all);
  return withhold_where_crowded(one, instruments);
}

}  // namespace perfd
