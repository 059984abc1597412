#include "perfd/explain/hitches.hpp"

#include <algorithm>

#include "perfd/explain/causes.hpp"
#include "perfd/model/samples.hpp"
#include "perfd/stats/paired_median.hpp"

namespace perfd {
namespace {

constexpr std::size_t least_rounds = 3;
/// A hitch takes this many times as long as the frames around it, and enough longer to matter.
constexpr double hitch_factor = 1.75;
constexpr double least_hitch_ms = 0.25;
/// A frame is held to those around it, so that a scene may grow busier without hitching.
constexpr std::size_t frames_around = 10;

bool is_hitch(double frame_ms, double usual_ms) {
  return frame_ms > hitch_factor * usual_ms && frame_ms - usual_ms > least_hitch_ms;
}

NamedSeries median_self_times(std::span<const Round> rounds) {
  std::map<std::string, std::vector<Series>> by_scope;
  for (const Round& round : rounds) {
    for (auto& [scope, frames] : self_times(round)) by_scope[scope].push_back(std::move(frames));
  }
  NamedSeries medians;
  for (const auto& [scope, all] : by_scope) medians[scope] = percentile_by_frame(all, 0.5);
  return medians;
}

void name_scopes(std::vector<Hitch>& hitches, std::span<const Round> rounds) {
  if (hitches.empty()) return;
  const NamedSeries scopes = median_self_times(rounds);
  for (Hitch& hitch : hitches) {
    // Time outside every scope must not be blamed on one that barely moved.
    double most = (hitch.frame_ms - hitch.usual_ms) / 4;
    for (const auto& [scope, frames] : scopes) {
      const double excess = frames[hitch.frame] - median_around(frames, hitch.frame, frames_around);
      if (excess <= most) continue;
      most = excess;
      hitch.scope = scope;
    }
  }
}

}  // namespace

std::optional<Series> median_frames(std::span<const Round> rounds, const Metric& metric) {
  if (rounds.size() < least_rounds) return std::nullopt;
  std::vector<Series> all;
  for (const Round& round : rounds) {
    if (round.frame_count() != rounds.front().frame_count()) return std::nullopt;
    all.push_back(frames_of(round, metric));
  }
  return percentile_by_frame(all, 0.5);
}

std::optional<Hitches> find_hitches(std::span<const Round> rounds) {
  const std::optional<Series> medians = median_frames(rounds, Metric::frame_ms(Statistic::median));
  if (!medians) return std::nullopt;

  Hitches hitches;
  std::size_t strays = 0;
  for (std::size_t frame = 0; frame < medians->size(); ++frame) {
    const double usual_ms = median_around(*medians, frame, frames_around);
    const std::size_t slow_rounds = std::ranges::count_if(rounds, [&](const Round& round) {
      return is_hitch(round.channels.at("frame_ms")[frame], usual_ms);
    });
    // On a busy machine, half the rounds could stall at one frame by chance.
    if (5 * slow_rounds >= 4 * rounds.size()) {
      hitches.recurring.push_back({frame, (*medians)[frame], usual_ms});
    } else {
      strays += slow_rounds;
    }
  }
  hitches.stray_fraction =
      static_cast<double>(strays) / static_cast<double>(rounds.size() * medians->size());
  name_scopes(hitches.recurring, rounds);
  return hitches;
}

}  // namespace perfd
