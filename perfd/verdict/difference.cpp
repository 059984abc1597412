#include "perfd/verdict/difference.hpp"

#include <algorithm>
#include <cmath>

namespace perfd {
namespace {

/// Clock speed, other tenants and memory layout move a whole run by this much, unseen from within.
constexpr double least_drift = 0.10;

/// Frame 412 is the same work on both sides, moments apart, so each frame has its own ratio.
std::optional<double> median_log_ratio(const Round& base, const Round& head, const Metric& metric) {
  const Series before = frames_of(base, metric);
  Series ratios = frames_of(head, metric);
  if (before.size() != ratios.size() || !all_positive(before) || !all_positive(ratios)) return {};
  std::ranges::transform(ratios, before, ratios.begin(), std::divides{});
  return median(logarithms(std::move(ratios)));
}

bool is_median_of_frames(const Metric& metric) {
  return metric.is_frame_time() && !metric.is_per_ladder() && metric.statistic == Statistic::median;
}

double cpu_wait_per_frame_ms(const Samples& samples) {
  std::vector<double> waits;
  for (const Round& round : samples.rounds()) {
    waits.push_back(round.cpu_wait_ms.value_or(0) / static_cast<double>(round.frame_count()));
  }
  return median(std::move(waits));
}

/// A steady neighbour slows every round alike, but shows as time spent waiting for a CPU.
double extra_cpu_wait_fraction(const Samples& base, const Samples& head) {
  const Metric frame_mean = Metric::of_channel("frame_ms", Statistic::mean);
  const double frame_ms = std::min(base.pooled(frame_mean), head.pooled(frame_mean));
  if (frame_ms <= 0) return 0;
  return (cpu_wait_per_frame_ms(head) - cpu_wait_per_frame_ms(base)) / frame_ms;
}

}  // namespace

bool are_paired(const Run& base, const Run& head) {
  return !base.pairing.empty() && base.pairing == head.pairing;
}

Difference::Difference(const Samples& base, const Samples& head, const Metric& metric, bool paired)
    : base_{base.typical(metric)}, head_{head.typical(metric)} {
  std::vector<double> before = base.per_round(metric);
  std::vector<double> after = head.per_round(metric);
  exact_ = repeats_exactly(before, metric) && repeats_exactly(after, metric);
  if (exact_) {
    estimate_ = {head_ - base_};
    return;
  }

  // Noise multiplies times, so ratios are steadier than differences wherever they exist.
  logarithmic_ = all_positive(before) && all_positive(after);
  if (logarithmic_) {
    before = logarithms(std::move(before));
    after = logarithms(std::move(after));
  }

  if (paired) {
    std::vector<double> shifts(std::min(before.size(), after.size()));
    for (std::size_t round = 0; round < shifts.size(); ++round) {
      shifts[round] = after[round] - before[round];
      if (logarithmic_ && is_median_of_frames(metric)) {
        shifts[round] = median_log_ratio(base.rounds()[round], head.rounds()[round], metric)
                            .value_or(shifts[round]);
      }
    }
    // Beside a busy neighbour, the scheduler now and then starves one process for a whole round.
    // A median is after the typical frame and can leave such rounds out; a mean or a tail cannot.
    estimate_ =
        is_median_of_frames(metric) ? Estimate::of_trimmed_mean(shifts) : Estimate::of_mean(shifts);
    round_deviation_ = standard_deviation(shifts);
    // The head's own rounds carry the machine's noise, which the pairing has just taken out.
    head_ = base_ + amount();
    return;
  }

  estimate_ = Estimate::of_shift(before, after);
  if (metric.is_frame_time() || metric.is_in_ms()) {
    const double scatter = in_unit(std::max(standard_deviation(before), standard_deviation(after)));
    const double head_waited = extra_cpu_wait_fraction(base, head) * std::abs(base_);
    drift_ = std::max(least_drift * std::abs(base_), scatter) + std::abs(head_waited);
    hidden_by_load_ = std::max(-head_waited, 0.0);
  }
}

Interval Difference::bounds(double tail) const {
  const Interval estimated = estimate_.bounds(tail);
  return {in_unit(estimated.low), in_unit(estimated.high)};
}

double Difference::round_error() const {
  return logarithmic_ ? base_ * round_deviation_ : round_deviation_;
}

double Difference::in_unit(double estimated) const {
  return logarithmic_ ? base_ * std::expm1(estimated) : estimated;
}

}  // namespace perfd
