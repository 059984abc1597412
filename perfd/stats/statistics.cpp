#include "perfd/stats/statistics.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <limits>
#include <map>

#include <boost/math/distributions/students_t.hpp>

namespace perfd {
namespace {

/// Each takes a search, and a comparison asks for the same few thousands of times.
double students_t_quantile(double degrees_of_freedom, double tail) {
  constexpr std::size_t most_kept = 4096;
  thread_local std::map<std::pair<double, double>, double> known;
  if (known.size() > most_kept) known.clear();
  const auto [entry, is_new] = known.try_emplace({degrees_of_freedom, tail});
  if (is_new)
    entry->second = quantile(complement(boost::math::students_t{degrees_of_freedom}, tail));
  return entry->second;
}

}  // namespace

double mean(std::span<const double> values) {
  assert(!values.empty());
  // Summing offsets from the first value makes the mean of equal values exactly that value.
  double sum = 0;
  for (const double value : values) sum += value - values.front();
  return values.front() + sum / static_cast<double>(values.size());
}

double percentile(std::vector<double> values, double fraction) {
  assert(!values.empty());
  const double rank = fraction * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(rank);
  std::nth_element(values.begin(), below, values.end());
  if (below + 1 == values.end()) return *below;
  return std::lerp(*below, *std::min_element(below + 1, values.end()), rank - std::floor(rank));
}

double median(std::vector<double> values) {
  return percentile(std::move(values), 0.5);
}

double median_between(std::span<const double> values, std::size_t first, std::size_t end) {
  const std::span part = values.subspan(first, end - first);
  return median({part.begin(), part.end()});
}

double median_around(std::span<const double> values, std::size_t index, std::size_t reach) {
  return median_between(values, index - std::min(index, reach),
                        std::min(values.size(), index + reach + 1));
}

double compute(Statistic statistic, std::vector<double> values) {
  switch (statistic) {
    case Statistic::mean:
      return mean(values);
    case Statistic::median:
      return median(std::move(values));
    case Statistic::p95:
      return percentile(std::move(values), 0.95);
    case Statistic::p99:
      return percentile(std::move(values), 0.99);
    case Statistic::max:
      break;
  }
  return std::ranges::max(values);
}

double standard_deviation(std::span<const double> values) {
  if (values.size() < 2) return 0;
  const double center = mean(values);
  double squares = 0;
  for (const double value : values) squares += (value - center) * (value - center);
  return std::sqrt(squares / static_cast<double>(values.size() - 1));
}

double slope(std::span<const double> x, std::span<const double> y) {
  assert(x.size() == y.size() && !all_equal(x));
  const double x_center = mean(x);
  const double y_center = mean(y);
  double products = 0;
  double squares = 0;
  for (std::size_t index = 0; index < x.size(); ++index) {
    products += (x[index] - x_center) * (y[index] - y_center);
    squares += (x[index] - x_center) * (x[index] - x_center);
  }
  return products / squares;
}

bool all_equal(std::span<const double> values) {
  return std::ranges::adjacent_find(values, std::not_equal_to{}) == values.end();
}

bool all_positive(std::span<const double> values) {
  return std::ranges::all_of(values, [](double value) { return value > 0; });
}

std::vector<double> logarithms(std::vector<double> values) {
  for (double& value : values) value = std::log(value);
  return values;
}

std::vector<double> differences(std::span<const double> before, std::span<const double> after) {
  std::vector<double> result(std::min(before.size(), after.size()));
  std::ranges::transform(after, before, result.begin(), std::minus{});
  return result;
}

Estimate Estimate::of_mean(std::span<const double> values) {
  if (values.size() < 2) return {mean(values), std::numeric_limits<double>::infinity()};
  const auto count = static_cast<double>(values.size());
  return {mean(values), standard_deviation(values) / std::sqrt(count), count - 1};
}

Estimate Estimate::of_trimmed_mean(std::vector<double> values) {
  if (values.size() < fewest_to_trim) return of_mean(values);
  std::ranges::sort(values);
  const std::size_t cut = values.size() / 5;
  const std::span<const double> middle = std::span{values}.subspan(cut, values.size() - 2 * cut);
  // What was cut still adds to the doubt, as if it lay at the edge of what was kept.
  for (double& value : values) value = std::clamp(value, middle.front(), middle.back());
  const auto count = static_cast<double>(values.size());
  const auto kept = static_cast<double>(middle.size());
  return {mean(middle), standard_deviation(values) * std::sqrt((count - 1) / (kept * (kept - 1))),
          kept - 1};
}

Estimate Estimate::of_shift(std::span<const double> before, std::span<const double> after) {
  const Estimate from = of_mean(before);
  const Estimate to = of_mean(after);
  Estimate shift{to.center - from.center, std::hypot(from.standard_error, to.standard_error)};
  if (std::isnormal(shift.standard_error)) {
    const auto term = [&](const Estimate& side) {
      return std::pow(side.standard_error / shift.standard_error, 4) / side.degrees_of_freedom;
    };
    shift.degrees_of_freedom = 1 / (term(from) + term(to));
  }
  return shift;
}

Interval Estimate::bounds(double tail) const {
  const double margin = standard_error * students_t_quantile(degrees_of_freedom, tail);
  return {center - margin, center + margin};
}

}  // namespace perfd
