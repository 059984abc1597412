#include "perfd/verdict/difference.hpp"

#include <algorithm>
#include <cmath>

#include "perfd/stats/paired_median.hpp"
#include "perfd/support/collect.hpp"

namespace perfd {
namespace {

double cpu_wait_per_frame_ms(const Samples& samples) {
  return median(collect(samples.rounds(), [](const Round& round) {
    return round.cpu_wait_ms.value_or(0) / static_cast<double>(round.frame_count());
  }));
}

/// A constant neighbour slows every round alike, but shows as time spent waiting for a CPU.
double extra_cpu_wait_fraction(const Samples& base, const Samples& head) {
  const Metric frame_mean = Metric::frame_ms(Statistic::mean);
  const double frame_ms = std::min(base.pooled(frame_mean), head.pooled(frame_mean));
  if (frame_ms <= 0) return 0;
  return std::abs(cpu_wait_per_frame_ms(head) - cpu_wait_per_frame_ms(base)) / frame_ms;
}

/// Of the median's logarithm, with less of the machine's noise than `plain` has.
std::vector<double> denoised_shifts(const Samples& base, const Samples& head, const Metric& metric,
                                    const std::vector<double>& plain) {
  std::vector<Series> before, after;
  for (const auto& [side, frames] : {std::pair{&base, &before}, {&head, &after}}) {
    for (const Round& round : side->rounds()) {
      if (!all_positive(frames->emplace_back(frames_of(round, metric)))) return plain;
      frames->back() = logarithms(std::move(frames->back()));
    }
  }
  const std::vector<double> shifts = paired_median_shifts(before, after);
  if (shifts.empty()) return plain;
  // They stand on a frame being the same work in every round. Where it is not, the two part ways.
  constexpr double likeness_tail = 0.01;
  const auto [low, high] = Estimate::of_mean(differences(shifts, plain)).bounds(likeness_tail);
  return low <= 0 && 0 <= high ? shifts : plain;
}

/// Takes out of each round what comes of being launched second, as when that build's window covers
/// the other's. False if the rounds are too few to spare the degree of freedom.
bool remove_order_effect(std::vector<double>& shifts, std::span<const Round> head) {
  constexpr std::size_t fewest_in_each_order = 3;
  if (shifts.size() != head.size() || std::ranges::none_of(head, &Round::is_clocked)) return false;
  std::vector<double> first, second;
  for (std::size_t round = 0; round < shifts.size(); ++round)
    (head[round].launched_second ? second : first).push_back(shifts[round]);
  if (std::min(first.size(), second.size()) < fewest_in_each_order) return false;
  const double effect = (mean(second) - mean(first)) / 2;
  for (std::size_t round = 0; round < shifts.size(); ++round)
    shifts[round] -= head[round].launched_second ? effect : -effect;
  return true;
}

}  // namespace

bool are_paired(const Run& base, const Run& head) {
  return !base.pairing.empty() && base.pairing == head.pairing;
}

Pace pace_for_ratios(const Run& base, const Run& head, const Metric& metric) {
  if (metric.is_rung()) return Pace::alone;
  return are_paired(base, head) ? Pace::one_core : Pace::alone;
}

std::optional<Tie> Tie::among(std::span<const double> per_round, const Metric& metric) {
  if (!all_equal(per_round) || (per_round.size() == 1 && !metric.is_counter())) return {};
  constexpr double wildest_flicker = 10;
  const double size = 1 + std::abs(per_round[0]);
  if (metric.quantity.measured == Measured::count)
    return Tie{per_round.size(), wildest_flicker * size};
  if (!metric.is_timed() || metric.is_per_ladder()) return Tie{per_round.size()};
  if (!metric.is_in_ms()) return Tie{per_round.size(), size};
  const bool ticks = metric.is_of_frames() && std::fmod(per_round[0], 1) == 0;
  return Tie{per_round.size(), ticks ? 1.0 : 0.0};
}

Difference::Difference(const Run& base, const Run& head, const Metric& metric,
                       std::span<const Case> cases, Pace pace)
    : Difference{{base, cases, pace}, {head, cases, pace}, metric, are_paired(base, head)} {}

Difference::Difference(Samples base, Samples head, Metric metric, bool paired)
    : base_samples_{std::move(base)},
      head_samples_{std::move(head)},
      metric_{std::move(metric)},
      paired_{paired},
      base_{base_samples_.typical(metric_)},
      head_{head_samples_.typical(metric_)},
      estimate_{head_ - base_} {
  std::vector<double> before = base_samples_.per_round(metric_);
  std::vector<double> after = head_samples_.per_round(metric_);
  rounds_ = std::min(before.size(), after.size());
  if (metric_.is_rung()) return;

  const std::optional<Tie> of_base = Tie::among(before, metric_),
                           of_head = Tie::among(after, metric_);
  if (of_base && of_head) {
    // A count that is the same however the game is played has repeated in all of those rounds.
    const std::size_t in_base = std::max(before.size(), base_samples_.repeats(metric_));
    const std::size_t in_head = std::max(after.size(), head_samples_.repeats(metric_));
    rounds_ = std::min(in_base, in_head);
    tie_ = {in_base + in_head, std::min(of_base->step, of_head->step)};
    return;
  }
  // Counts that vary can also keep their distance by chance.
  if (const auto shifts = differences(before, after);
      paired && metric_.is_counter() && all_equal(shifts)) {
    tie_ = {2 * rounds_, HUGE_VAL};
    head_ = base_ + (estimate_.center = shifts[0]);
    return;
  }

  // Noise multiplies times, so ratios vary less than differences wherever they exist.
  logarithmic_ = all_positive(before) && all_positive(after);
  if (logarithmic_) {
    before = logarithms(std::move(before));
    after = logarithms(std::move(after));
  }

  if (paired) {
    std::vector<double> shifts = differences(before, after);
    const bool is_median =
        metric_.is_timed() && metric_.is_of_frames() && metric_.statistic == Statistic::median;
    if (is_median && logarithmic_)
      shifts = denoised_shifts(base_samples_, head_samples_, metric_, shifts);
    const bool is_adjusted = metric_.is_timed() && remove_order_effect(shifts, head_rounds());
    // Beside a busy neighbour, the scheduler now and then starves one process for a whole round.
    // A median is after the typical frame and can leave such rounds out; a mean or a tail cannot.
    estimate_ = is_median ? Estimate::of_trimmed_mean(shifts) : Estimate::of_mean(shifts);
    round_deviation_ = standard_deviation(shifts);
    if (is_adjusted) {
      const double widening = std::sqrt((shifts.size() - 1.0) / (shifts.size() - 2.0));
      estimate_.standard_error *= widening;
      round_deviation_ *= widening;
      --estimate_.degrees_of_freedom;
    }
    // The head's own rounds carry the machine's noise, which the pairing has just taken out.
    head_ = base_ + amount();
    return;
  }

  estimate_ = Estimate::of_shift(before, after);
  round_deviation_ = std::hypot(standard_deviation(before), standard_deviation(after));
  if (!metric_.is_timed()) return;
  const double scatter = in_unit(std::max(standard_deviation(before), standard_deviation(after)));
  drift_ = std::max(least_drift * std::abs(base_), scatter) +
           extra_cpu_wait_fraction(base_samples_, head_samples_) * std::abs(base_);
}

Interval Difference::bounds(double tail) const {
  if (metric_.is_rung()) {
    const Interval before = base_samples_.bounds(metric_, tail, paired_ ? 0 : least_drift / 2);
    const Interval after = head_samples_.bounds(metric_, tail, paired_ ? 0 : least_drift / 2);
    return {after.low - before.high, after.high - before.low};
  }
  const Interval estimated = estimate_.bounds(tail);
  return {in_unit(estimated.low), in_unit(estimated.high)};
}

double Difference::in_unit(double estimated) const {
  if (!logarithmic_) return estimated;
  // Two rounds can give a bound with forty digits, which is a way of saying that there is none.
  constexpr double millionfold = 13.8;
  return estimated > std::max(millionfold, estimate_.center) ? HUGE_VAL
                                                             : base_ * std::expm1(estimated);
}

}  // namespace perfd
