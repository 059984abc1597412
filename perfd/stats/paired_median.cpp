#include "perfd/stats/paired_median.hpp"

#include <algorithm>

#include "perfd/stats/statistics.hpp"

namespace perfd {

std::vector<double> percentile_by_frame(FramesByRound rounds, double fraction) {
  std::vector<double> found(rounds.front().size()), across(rounds.size());
  for (std::size_t frame = 0; frame < found.size(); ++frame) {
    std::ranges::transform(rounds, across.begin(), [&](const auto& one) { return one[frame]; });
    found[frame] = percentile(across, fraction);
  }
  return found;
}

std::vector<double> paired_median_shifts(FramesByRound before, FramesByRound after) {
  const auto is_whole = [&](const auto& round) { return round.size() == before.front().size(); };
  if (!std::ranges::all_of(before, is_whole) || !std::ranges::all_of(after, is_whole)) return {};
  const std::vector<double> best_before = percentile_by_frame(before, 0);
  const std::vector<double> best_after = percentile_by_frame(after, 0);
  std::vector<double> shifts(std::min(before.size(), after.size())), shared(best_before.size());
  for (std::size_t round = 0; round < shifts.size(); ++round) {
    // Noise only adds time, so what both sides lost against their own best is the machine's doing.
    std::ranges::transform(differences(best_before, before[round]),
                           differences(best_after, after[round]), shared.begin(), std::ranges::min);
    shifts[round] =
        median(differences(shared, after[round])) - median(differences(shared, before[round]));
  }
  return shifts;
}

}  // namespace perfd
