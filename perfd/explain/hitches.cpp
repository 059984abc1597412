#include "perfd/explain/hitches.hpp"

#include <algorithm>
#include <functional>

#include "perfd/explain/causes.hpp"
#include "perfd/model/samples.hpp"
#include "perfd/stats/paired_median.hpp"
#include "perfd/support/collect.hpp"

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

Series median_by_frame(std::span<const Series> rounds) {
  Series medians;
  for (std::size_t frame = 0;; ++frame) {
    Series across;
    for (const Series& round : rounds) {
      if (frame < round.size()) across.push_back(round[frame]);
    }
    if (across.empty()) return medians;
    medians.push_back(median(std::move(across)));
  }
}

NamedSeries median_self_times(std::span<const Round> rounds) {
  // A scope that a round lacks took no time.
  const auto no_time = collect(rounds, [](const Round& one) { return Series(one.frame_count()); });
  std::map<std::string, std::vector<Series>> by_scope;
  for (std::size_t round = 0; round < rounds.size(); ++round) {
    for (auto& [scope, frames] : self_times(rounds[round]))
      by_scope.try_emplace(scope, no_time).first->second[round] = std::move(frames);
  }
  NamedSeries medians;
  for (const auto& [scope, all] : by_scope) medians[scope] = median_by_frame(all);
  return medians;
}

FrameValue value_in(const std::string& name, const Series& frames, std::size_t frame) {
  return {name, frames[frame], median_around(frames, frame, frames_around)};
}

/// The furthest above its usual first. `frame` need not be a slow one.
std::vector<FrameValue> scopes_in(const NamedSeries& scopes, const Hitch& frame) {
  std::vector<FrameValue> values;
  for (const auto& [scope, frames] : scopes) {
    FrameValue& one = values.emplace_back(value_in(scope, frames, frame.frame));
    // Time outside every scope must not be blamed on one that barely moved.
    one.stands_out = is_hitch(frame.frame_ms, frame.usual_ms) &&
                     one.excess() >= (frame.frame_ms - frame.usual_ms) / 4;
  }
  std::ranges::stable_sort(values, std::greater{}, &FrameValue::excess);
  return values;
}

void name_scopes(std::vector<Hitch>& hitches, std::span<const Round> rounds) {
  if (hitches.empty()) return;
  const NamedSeries scopes = median_self_times(rounds);
  for (Hitch& hitch : hitches) {
    const std::vector<FrameValue> values = scopes_in(scopes, hitch);
    if (!values.empty() && values.front().stands_out) hitch.scope = values.front().name;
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

Series median_of_channel(std::span<const Round> rounds, const std::string& channel) {
  return median_by_frame(
      collect(rounds, [&](const Round& one) { return frames_of(one, {.series = channel}); }));
}

std::vector<Hitch> find_slow_frames(std::span<const Round> rounds, std::size_t most) {
  const Series medians = median_of_channel(rounds, "frame_ms");
  std::vector<Hitch> slow;
  for (std::size_t frame = 0; frame < medians.size(); ++frame) {
    const double usual_ms = median_around(medians, frame, frames_around);
    if (is_hitch(medians[frame], usual_ms)) slow.push_back({frame, medians[frame], usual_ms});
  }
  std::ranges::stable_sort(slow, std::greater{}, &Hitch::frame_ms);
  slow.resize(std::min(slow.size(), most));
  name_scopes(slow, rounds);
  return slow;
}

FrameDetail describe_frame(std::span<const Round> rounds, std::size_t frame) {
  const auto of_channel = [&](const std::string& channel) {
    return value_in(channel, median_of_channel(rounds, channel), frame);
  };
  const FrameValue whole = of_channel("frame_ms");
  FrameDetail detail{{whole},
                     scopes_in(median_self_times(rounds), {frame, whole.value, whole.usual})};
  for (const auto& [channel, frames] : rounds.front().channels) {
    if (channel != whole.name) detail.channels.push_back(of_channel(channel));
  }
  return detail;
}

}  // namespace perfd
