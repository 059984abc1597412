#include "perfd/stats/paired_median.hpp"

#include <algorithm>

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
  std::vector quicker(std::min(before.size(), after.size()), std::vector<double>(frames));
  std::vector<std::vector<double>> shapes;
  for (std::size_t round = 0; round < quicker.size(); ++round) {
    if (before[round].size() != frames || after[round].size() != frames) return {};
    // Noise only adds time, so once the sides are level, the quicker one shows what both suffered.
    const double gap = median(differences(before[round], after[round]));
    std::ranges::transform(before[round], after[round], quicker[round].begin(),
                           [&](double one, double other) { return std::min(one, other - gap); });
    shapes.push_back(differences(std::vector(frames, median(quicker[round])), quicker[round]));
  }
  const std::vector<double> usual = median_by_frame(shapes);
  std::vector<double> shifts(quicker.size());
  for (std::size_t round = 0; round < shifts.size(); ++round) {
    const std::vector<double> shared = differences(usual, quicker[round]);
    shifts[round] =
        median(differences(shared, after[round])) - median(differences(shared, before[round]));
  }
  return shifts;
}

}  // namespace perfd
