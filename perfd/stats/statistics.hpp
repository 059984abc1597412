#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

namespace perfd {

enum class Statistic { median, mean, p95, p99, max };
constexpr auto spellings_of(Statistic) {
  return std::array{"median", "mean", "p95", "p99", "max"};
}
inline constexpr std::array all_statistics{Statistic::median, Statistic::mean, Statistic::p95,
                                           Statistic::p99, Statistic::max};

// Every function here needs at least one value.

double mean(std::span<const double> values);
/// Interpolates linearly between the two nearest values. `fraction` is from 0 to 1.
double percentile(std::vector<double> values, double fraction);
double median(std::vector<double> values);
/// Of the values from `first` up to, but not including, `end`.
double median_between(std::span<const double> values, std::size_t first, std::size_t end);
/// Of the value at `index`, and up to `reach` on each side of it.
double median_around(std::span<const double> values, std::size_t index, std::size_t reach);
double compute(Statistic statistic, std::vector<double> values);
/// Of a sample; 0 for a single value.
double standard_deviation(std::span<const double> values);
/// Of the least-squares line. The values of `x` must not all be equal.
double slope(std::span<const double> x, std::span<const double> y);

bool all_equal(std::span<const double> values);
bool all_positive(std::span<const double> values);
std::vector<double> logarithms(std::vector<double> values);
/// Pair by pair, for as many as both have.
std::vector<double> differences(std::span<const double> before, std::span<const double> after);

struct Interval {
  double low = 0;
  double high = 0;

  /// The end that lies furthest that way: 1 is up, and -1 down.
  double& end(double direction) { return direction > 0 ? high : low; }
  double end(double direction) const { return direction > 0 ? high : low; }
};

constexpr std::size_t fewest_to_trim = 12;

/// A mean with its doubt, under Student's t distribution.
struct Estimate {
  double center = 0;
  /// Infinite when there is too little data to tell.
  double standard_error = 0;
  double degrees_of_freedom = 1;

  static Estimate of_mean(std::span<const double> values);
  /// Of the mean without the highest and the lowest fifth, by Tukey and McLaughlin's method. Fewer
  /// than `fewest_to_trim` cannot spare any, and give `of_mean`.
  static Estimate of_trimmed_mean(std::vector<double> values);
  /// Of `mean(after) - mean(before)`, by Welch's method.
  static Estimate of_shift(std::span<const double> before, std::span<const double> after);

  /// The truth lies beyond each end with probability `tail`.
  Interval bounds(double tail) const;
};

}  // namespace perfd
