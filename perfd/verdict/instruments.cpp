#include "perfd/verdict/instruments.hpp"

#include <algorithm>
#include <cmath>

#include "perfd/support/collect.hpp"

namespace perfd {
namespace {

constexpr double plenty_of_freedom = 30;

/// Of the difference between the builds, as far as single frames can tell it.
Estimate estimate_from_frames(const Difference& difference) {
  const Metric& metric = difference.metric();
  const auto frames = [&](std::span<const Round> rounds) {
    return all_frames_of(rounds.first(difference.rounds()), metric);
  };
  const Series shifts =
      differences(frames(difference.base_rounds()), frames(difference.head_rounds()));
  if (shifts.size() < 2) return {difference.amount(), 0, plenty_of_freedom};
  if (metric.statistic == Statistic::median) return Estimate::of_trimmed_mean(shifts);
  if (metric.statistic == Statistic::mean) return Estimate::of_mean(shifts);
  // A tail is as uncertain as the one frame that it comes from.
  return {difference.amount(), standard_deviation(shifts), plenty_of_freedom};
}

/// A scope that neither build enters on one core is left to all.
Pace finest_pace(const Run& base, const Run& head, const Metric& metric,
                 std::span<const Case> cases) {
  const Pace pace = pace_for_ratios(base, head, metric);
  const bool is_absent = pace == Pace::one_core && metric.is_scope() &&
                         !Samples{base, cases, pace}.has(metric) &&
                         !Samples{head, cases, pace}.has(metric);
  return is_absent ? Pace::lockstep : pace;
}

bool has_one_thread(std::span<const Round> rounds) {
  const auto is_unhelped = [](const Round& round) {
    const auto cpu_ms = round.channels.find(cpu_channel);
    return round.busiest_thread && cpu_ms != round.channels.end() &&
           (1 - *round.busiest_thread) * mean(cpu_ms->second) < least_helpers_ms;
  };
  return 2 * std::ranges::count_if(rounds, is_unhelped) > std::ssize(rounds);
}

}  // namespace

Instruments::Instruments(const Run& base, const Run& head, const Metric& metric,
                         std::span<const Case> cases)
    : Instruments{base, head, metric, cases, finest_pace(base, head, metric, cases)} {}

Instruments::Instruments(const Run& base, const Run& head, const Metric& metric,
                         std::span<const Case> cases, Pace pace, bool took_turns)
    : finest_{
          {base, cases, pace}, {head, cases, pace}, metric, took_turns || are_paired(base, head)} {
  was_crowded_ = pace != Pace::alone && std::ranges::any_of(cases, [&](const Case& subject) {
                   return head.cases.at(subject).was_crowded();
                 });
  const auto has_both = [&](const Case& subject) {
    return rounds_of(base, subject, Pace::lockstep) > 0 &&
           rounds_of(head, subject, Pace::lockstep) > 0;
  };
  if (pace != Pace::one_core || finest_.pace() != pace || !std::ranges::all_of(cases, has_both))
    return;
  const Samples before{base, cases, Pace::lockstep}, after{head, cases, Pace::lockstep};
  if (metric.is_scope() || (before.has(metric) && after.has(metric)))
    all_cores_.emplace(before, after, metric, true);
}

Instruments Instruments::of_turns(const Run& base, const Run& head, const Metric& metric,
                                  std::span<const Case> cases) {
  return {base, head, metric, cases, Pace::one_core, true};
}

const Difference& Instruments::best() const {
  const bool has_enough = all_cores_ && all_cores_->rounds() >= rounds_for_a_scatter;
  return has_enough && disagree(concentration() != 0 ? 0.05 : 0.005) ? *all_cores_ : finest_;
}

Interval Instruments::rough_bounds(double tail) const {
  const Difference& all = *all_cores_;
  constexpr std::size_t rounds_that_stand_alone = 8;
  if (all.rounds() >= rounds_that_stand_alone) return all.bounds(tail);
  const Metric& metric = all.metric();
  Estimate estimate{all.amount(), 0, plenty_of_freedom};
  if (metric.is_of_frames() && metric.is_timed()) estimate = estimate_from_frames(all);
  // Frames cannot show the luck of a process, but the rounds on one core have met it.
  const double scale = finest_.base() != 0 ? std::abs(all.base() / finest_.base()) : 1;
  const double luck = (metric.is_of_frames() ? 1 : 3) * scale * finest_.round_error();
  estimate.standard_error = std::hypot(estimate.standard_error, luck / std::sqrt(all.rounds()));
  if (all.rounds() < rounds_for_a_scatter) return estimate.bounds(tail);
  // So few rounds would give a far wider interval alone, but they can show that it must be wider.
  const double scatter = all.round_error() / std::sqrt(all.rounds());
  return Estimate{all.amount(), std::max(estimate.standard_error, scatter),
                  std::min(estimate.degrees_of_freedom, 3.0 * all.rounds())}
      .bounds(tail);
}

bool Instruments::disagree(double tail) const {
  if (finest_.base() == 0) return all_cores_->amount() != finest_.amount();
  const double scale = std::abs(all_cores_->base() / finest_.base());
  const Interval one = finest_.bounds(0.1), all = rough_bounds(tail);
  const double rounding = 1e-9 * std::abs(all_cores_->base());
  return all.low > scale * one.high + rounding || all.high < scale * one.low - rounding;
}

int Instruments::concentration() const {
  const Metric& metric = finest_.metric();
  if (!metric.is_frame_time() || metric.series == cpu_channel) return 0;
  const std::span before = widest().base_rounds(), after = widest().head_rounds();
  if (has_one_thread(before) && has_one_thread(after)) return 0;
  std::vector<double> shifts;
  for (std::size_t round = 0; round < std::min(before.size(), after.size()); ++round) {
    if (before[round].busiest_thread && after[round].busiest_thread)
      shifts.push_back(*after[round].busiest_thread - *before[round].busiest_thread);
  }
  constexpr double least_shift = 0.04;
  if (shifts.empty() || std::abs(mean(shifts)) < least_shift) return 0;
  const auto [low, high] = Estimate::of_mean(shifts).bounds(0.05);
  if (shifts.size() >= rounds_for_a_scatter && low <= 0 && 0 <= high) return 0;
  return mean(shifts) > 0 ? 1 : -1;
}

bool Instruments::is_loss_crowded_out() const {
  if (!was_crowded_ || concentration() <= 0) return false;
  const auto share = [](std::span<const Round> rounds) {
    return mean(collect(rounds, [](const Round& one) { return one.busiest_thread.value_or(1); }));
  };
  // Its share also rises when the other threads are given less to do.
  constexpr double least_growth = 1.05;
  return share(widest().head_rounds()) * finest_.head() >
         least_growth * share(widest().base_rounds()) * finest_.base();
}

}  // namespace perfd
