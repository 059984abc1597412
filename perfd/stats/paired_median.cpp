#include "perfd/stats/paired_median.hpp"

#include <algorithm>
#include <cmath>

#include "perfd/stats/statistics.hpp"

namespace perfd {
namespace {

using Values = std::vector<double>;

Values shifted(Values values, std::span<const double> by, double times) {
  for (std::size_t index = 0; index < values.size(); ++index) values[index] += times * by[index];
  return values;
}

/// Numbers by round and frame, as an analysis of variance splits them.
struct Variation {
  explicit Variation(std::vector<Values> rounds) : by_frame(rounds.front().size()) {
    for (Values& round : rounds) {
      const double level = mean(round);
      for (double& value : round) value -= level;
      by_frame = shifted(std::move(by_frame), round, 1.0 / static_cast<double>(rounds.size()));
    }
    for (const Values& round : rounds)
      std::ranges::copy(differences(by_frame, round), std::back_inserter(rest));
  }

  /// What each frame has in every round.
  Values by_frame;
  /// What neither its round nor its frame explains.
  Values rest;
};

/// Whether the same frames stand out in round after round.
bool differs_by_frame(const Variation& changes, std::size_t rounds) {
  constexpr double most_by_chance = 1.8;
  return (rounds - 1) * std::pow(standard_deviation(changes.by_frame), 2) >=
         most_by_chance * std::pow(standard_deviation(changes.rest), 2);
}

/// How much of the changes' noise is the first side's: a half, unless it is clearly otherwise, as
/// when only one build has work that comes at random.
double share_of_noise(const Variation& first, const Variation& changes) {
  const double spread = standard_deviation(changes.rest);
  if (spread < 1e-9) return 0.5;
  const double share = -slope(changes.rest, first.rest);
  const double error = standard_deviation(shifted(first.rest, changes.rest, share)) / spread /
                       std::sqrt(changes.rest.size());
  const bool is_lopsided = std::abs(share - 0.5) > std::max(5 * error, 0.25);
  return is_lopsided ? std::clamp(share, 0.0, 1.0) : 0.5;
}

}  // namespace

std::vector<double> percentile_by_frame(FramesByRound rounds, double fraction) {
  std::vector<double> found(rounds.front().size()), across(rounds.size());
  for (std::size_t frame = 0; frame < found.size(); ++frame) {
    std::ranges::transform(rounds, across.begin(), [&](const auto& one) { return one[frame]; });
    found[frame] = percentile(across, fraction);
  }
  return found;
}

std::vector<double> paired_median_shifts(FramesByRound before, FramesByRound after) {
  const std::size_t frames = before.front().size(), rounds = std::min(before.size(), after.size());
  const auto is_whole = [&](const Values& round) { return round.size() == frames; };
  if (!std::ranges::all_of(before, is_whole) || !std::ranges::all_of(after, is_whole)) return {};
  std::vector<Values> changes(rounds), middles(rounds);
  std::ranges::transform(before, after, changes.begin(), differences);
  const Variation variation{changes};
  const double share =
      share_of_noise(Variation{{before.begin(), before.begin() + std::ssize(changes)}}, variation);

  Values shifts;
  // With fewer frames none is trimmed, and one slow frame would count as it does in a mean.
  if (frames >= fewest_to_trim && share == 0.5 && !differs_by_frame(variation, rounds)) {
    for (const Values& change : changes) shifts.push_back(Estimate::of_trimmed_mean(change).center);
    return shifts;
  }
  // Each pair of frames keeps its distance, but moves to where that frame usually is. Where one
  // side is all but free of noise of its own, its best time is the surest guide to that.
  for (std::size_t round = 0; round < rounds; ++round)
    middles[round] = shifted(before[round], changes[round], share);
  const Values usual = percentile_by_frame(middles, share == 0.5 ? 0.5 : 0);
  for (const Values& change : changes)
    shifts.push_back(median(shifted(usual, change, 1 - share)) -
                     median(shifted(usual, change, -share)));
  return shifts;
}

}  // namespace perfd
