#include "perfd/history/noise.hpp"

#include <algorithm>
#include <cmath>

#include "perfd/stats/statistics.hpp"

namespace perfd {
namespace {

/// As a fraction of the frame, for times that repeat exactly.
constexpr double least_error = 1e-5;

/// How many times more than their rounds suggest results may be taken to scatter. Beyond that, it
/// is the commits that differ. A few results say too little about it.
double most_hidden_noise(std::size_t results) {
  return std::clamp(results / 5.0, 1.0, 3.0);
}

/// The deviation of values, from the differences of neighbours. It looks at the smaller ones only,
/// since many commits may be real steps.
double scatter_from(std::vector<double> jumps) {
  const double slope = median(jumps);
  for (double& jump : jumps) jump = std::abs(jump - slope);
  constexpr double deviations_per_tercile = 1.64;
  return deviations_per_tercile * percentile(std::move(jumps), 1.0 / 3);
}

}  // namespace

std::vector<Point> with_reliable_errors(std::vector<Point> points, std::span<const Point> frames) {
  const auto unit = [&](std::size_t index) { return std::max(frames[index].steady, 1e-6); };
  // The first anchor's error is that of playing alone, which says nothing of the ratios to it.
  const bool has_ratios =
      std::ranges::any_of(frames, [](const Point& one) { return one.anchor.has_value(); });
  const auto counts = [&](std::size_t index) { return frames[index].anchor || !has_ratios; };

  std::vector<double> stated, jumps;
  for (std::size_t index = 0; index < points.size(); ++index) {
    if (counts(index)) stated.push_back(points[index].error / unit(index));
    if (index > 0) jumps.push_back((points[index].steady - points[index - 1].steady) / unit(index));
  }
  // However many rounds there were, the upper quartile is a little over the truth.
  double usual = percentile(std::move(stated), 0.75);
  if (!jumps.empty()) {
    usual =
        std::clamp(scatter_from(std::move(jumps)), usual, most_hidden_noise(points.size()) * usual);
  }

  for (std::size_t index = 0; index < points.size(); ++index) {
    points[index].error = std::max(std::max(usual, least_error) * unit(index),
                                   counts(index) ? points[index].error : 0);
  }
  return points;
}

}  // namespace perfd
