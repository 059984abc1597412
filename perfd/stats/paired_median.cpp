#include "perfd/stats/paired_median.hpp"

#include <algorithm>
#include <numeric>

#include "perfd/stats/statistics.hpp"

namespace perfd {

std::vector<double> median_by_frame(FramesByRound rounds) {
  std::vector<double> medians(rounds.front().size()), across(rounds.size());
  for (std::size_t frame = 0; frame < medians.size(); ++frame) {
    std::ranges::transform(rounds, across.begin(), [&](const auto& one) { return one[frame]; });
    medians[frame] = median(across);
  }
  return medians;
}

std::vector<double> paired_median_shifts(FramesByRound before, FramesByRound after) {
  const std::size_t frames = before.front().size();
  std::vector levels(std::min(before.size(), after.size()), std::vector<double>(frames));
  for (std::size_t round = 0; round < levels.size(); ++round) {
    if (before[round].size() != frames || after[round].size() != frames) return {};
    std::ranges::transform(before[round], after[round], levels[round].begin(),
                           [](double one, double other) { return std::midpoint(one, other); });
  }
  const std::vector<double> usual = median_by_frame(levels);
  std::vector<double> shifts(levels.size()), from(frames), to(frames);
  for (std::size_t round = 0; round < shifts.size(); ++round) {
    for (std::size_t frame = 0; frame < frames; ++frame) {
      const double half = (after[round][frame] - before[round][frame]) / 2;
      from[frame] = usual[frame] - half;
      to[frame] = usual[frame] + half;
    }
    shifts[round] = median(to) - median(from);
  }
  return shifts;
}

}  // namespace perfd
