#include "perfd/stats/changepoints.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <unordered_map>

#include "perfd/stats/plain_steps.hpp"
#include "perfd/stats/statistics.hpp"

namespace perfd {
namespace {

// All of these are in deviations of the series' own noise.
/// A value further than this from a level is an outlier, and counts no more for being further.
constexpr double cap_reach = 2.25;
constexpr double level_spacing = 0.25;
/// What a new level must gain, in squared deviations.
constexpr double step_penalty = 26;
constexpr double least_step = 2;

constexpr std::size_t noise_window = 31;

/// Outliers leave a median alone, and so do steps that are far enough apart.
double noise_of(std::span<const Piece> pieces) {
  std::vector<double> distances;
  for (const Piece piece : pieces) {
    for (std::size_t index = 0; index < piece.size(); ++index) {
      distances.push_back(std::abs(piece[index] - median_around(piece, index, noise_window / 2)));
    }
  }
  constexpr double deviations_per_median_distance = 1.4826;
  return deviations_per_median_distance * median(std::move(distances));
}

/// Where each level starts, in the partition with the least capped squared error.
///
/// Levels lie on a grid. Under a cap, a value favours only the few levels within its reach and
/// treats all others alike, so each value updates only those few, and the optimum is still exact.
std::vector<std::size_t> best_partition(std::span<const double> values, double deviation) {
  struct Fit {
    double gain = 0;
    /// Of its last level.
    std::size_t start = 0;
  };
  std::unordered_map<std::int64_t, Fit> ending_at_level;
  /// For the first N values.
  std::vector<Fit> best(1);
  for (std::size_t index = 0; index < values.size(); ++index) {
    const Fit fresh{best.back().gain - step_penalty, index};
    Fit leader = best.back();
    const double value = values[index] / deviation;
    for (auto level = std::llround((value - cap_reach) / level_spacing);
         level <= std::llround((value + cap_reach) / level_spacing); ++level) {
      Fit& fit = ending_at_level[level];
      if (fresh.gain > fit.gain) fit = fresh;
      const double miss = value - level * level_spacing;
      fit.gain += std::max(0.0, cap_reach * cap_reach - miss * miss);
      if (fit.gain > leader.gain) leader = fit;
    }
    best.push_back(leader);
  }

  std::vector<std::size_t> starts;
  for (std::size_t end = values.size(); end > 0; end = best[end].start) {
    starts.push_back(best[end].start);
  }
  std::ranges::reverse(starts);
  return starts;
}

struct Level {
  std::size_t start, length;
  double height;
};

/// Joins neighbours that differ by less than `least`, and drops what did not last.
std::vector<Level> lasting_levels(std::span<const double> values,
                                  const std::vector<std::size_t>& starts, double least) {
  std::vector<Level> levels;
  for (std::size_t number = 0; number < starts.size(); ++number) {
    const std::size_t end = number + 1 < starts.size() ? starts[number + 1] : values.size();
    Level level{starts[number], end - starts[number]};
    if (level.length < shortest_level) continue;
    level.height = median_between(values, level.start, end);

    if (levels.empty() || std::abs(levels.back().height - level.height) >= least) {
      levels.push_back(level);
      continue;
    }
    Level& joined = levels.back();
    joined.height = (joined.height * joined.length + level.height * level.length) /
                    (joined.length + level.length);
    joined.length += level.length;
  }
  return levels;
}

}  // namespace

std::vector<ChangePoint> find_change_points(std::span<const double> values, double least_change) {
  if (values.empty() || all_equal(values)) return {};
  // Noise multiplies times. On a logarithmic scale, it is the same after a large step as before.
  const bool logarithmic = all_positive(values);
  std::vector<double> scaled{values.begin(), values.end()};
  if (logarithmic) scaled = logarithms(std::move(scaled));

  const auto [lowest, highest] = std::ranges::minmax(scaled);
  const double largest = std::max(std::abs(lowest), std::abs(highest));
  const double floor =
      logarithmic ? std::log1p(least_change) : least_change * std::abs(median(scaled));

  // In a short series, a large step would pass for noise, so those are taken out first.
  const std::vector<Piece> pieces = cut_at_plain_steps(scaled);
  // A counter has no noise at all, and the grid must still have a spacing.
  const double deviation = std::max({noise_of(pieces), floor / 4, largest * 1e-12});
  std::vector<std::size_t> starts;
  for (std::size_t offset = 0; const Piece piece : pieces) {
    for (const std::size_t start : best_partition(piece, deviation))
      starts.push_back(offset + start);
    offset += piece.size();
  }
  const std::vector<Level> levels =
      lasting_levels(scaled, starts, std::max(floor, least_step * deviation));

  std::vector<ChangePoint> points;
  for (std::size_t number = 1; number < levels.size(); ++number) {
    const std::size_t from = levels[number - 1].start;
    const std::size_t at = levels[number].start;
    const std::size_t to = number + 1 < levels.size() ? levels[number + 1].start : values.size();
    points.push_back({at, median_between(values, from, at), median_between(values, at, to)});
  }
  return points;
}

}  // namespace perfd
