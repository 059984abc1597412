#include <algorithm>

#include <nlohmann/json.hpp>

#include "perfd/explain/causes.hpp"
#include "perfd/explain/hitches.hpp"
#include "perfd/report/render.hpp"

namespace perfd {
namespace {

constexpr std::size_t histogram_bins = 40;
constexpr std::size_t most_slow_frames = 20;

Json histogram_json(const Series& frames_ms) {
  const auto [fastest, slowest] = std::ranges::minmax(frames_ms);
  const double width = (slowest - fastest) / histogram_bins;
  const std::size_t bins = width > 0 ? histogram_bins : 1;
  std::vector<std::size_t> counts(bins);
  for (const double ms : frames_ms) {
    ++counts[bins == 1 ? 0 : std::min(bins - 1, static_cast<std::size_t>((ms - fastest) / width))];
  }
  Series centers(bins);
  for (std::size_t bin = 0; bin < bins; ++bin) centers[bin] = fastest + (bin + 0.5) * width;
  return {{"centers_ms", centers}, {"counts", counts}};
}

Json self_times_json(std::span<const Round> rounds) {
  std::map<std::string, double> means;
  for (const Round& round : rounds) {
    for (const auto& [scope, frames] : self_times(round))
      means[scope] += mean(frames) / rounds.size();
  }
  std::vector<std::pair<std::string, double>> largest_first{means.begin(), means.end()};
  std::ranges::sort(largest_first, {}, [](const auto& entry) { return -entry.second; });
  Json list = Json::array();
  for (const auto& [scope, self_ms] : largest_first)
    list.push_back({{"scope", scope}, {"self_ms", self_ms}});
  return list;
}

Json statistics_json(const Samples& samples, double (Samples::*read)(const Metric&) const) {
  Json json = Json::object();
  for (const auto& [channel, frames] : samples.rounds().front().channels) {
    for (const Statistic statistic : all_statistics) {
      const Metric metric{.series = channel, .statistic = statistic};
      json[metric.name()] = (samples.*read)(metric);
    }
  }
  return json;
}

Json slow_frames_json(const CaseRecord& record, std::span<const Round> rounds) {
  // A game plays the same frames at every pace, so the one with most rounds can speak for all.
  const Pace fullest =
      std::ranges::max(all_paces, {}, [&](Pace pace) { return record.at(pace).size(); });
  const std::optional<Hitches> hitches = find_hitches(record.at(fullest));
  Json list = hitches_json({find_slow_frames(rounds, most_slow_frames)})["recurring"];
  for (Json& slow : list) {
    const std::size_t frame = slow["frame"];
    slow["recurs"] =
        hitches ? Json(std::ranges::count(hitches->recurring, frame, &Hitch::frame) > 0) : Json();
  }
  return list;
}

Json frame_value_json(const FrameValue& one) {
  return {{"name", one.name}, {"value", one.value}, {"usual", one.usual}};
}

}  // namespace

Json trace_json(std::span<const Round> rounds) {
  std::vector<Series> by_frame;
  Series all;
  for (const Round& round : rounds) {
    const Series& frames = round.channels.at("frame_ms");
    by_frame.resize(std::max(by_frame.size(), frames.size()));
    for (std::size_t frame = 0; frame < frames.size(); ++frame)
      by_frame[frame].push_back(frames[frame]);
    all.insert(all.end(), frames.begin(), frames.end());
  }
  const std::optional<Hitches> hitches = find_hitches(rounds);
  Json json{{"rounds", rounds.size()},
            {"histogram", histogram_json(all)},
            {"hitches", hitches ? hitches_json(*hitches)["recurring"] : Json()},
            {"scopes", self_times_json(rounds)}};
  for (const Series& times : by_frame) {
    json["frame_ms"].push_back(median(times));
    json["fastest_ms"].push_back(std::ranges::min(times));
    json["slowest_ms"].push_back(std::ranges::max(times));
  }
  return json;
}

Json trace_json(const CaseRecord& record, const Samples& chosen) {
  Json json = trace_json(chosen.rounds());
  json.update({{"pace", spelling(chosen.pace())},
               {"pooled", statistics_json(chosen, &Samples::pooled)},
               {"typical", statistics_json(chosen, &Samples::typical)},
               {"slow_frames", slow_frames_json(record, chosen.rounds())},
               {"has_picture", !record.picture.empty()}});
  for (const Pace pace : all_paces) {
    if (!record.at(pace).empty()) json["paces"][spelling(pace)] = record.at(pace).size();
  }
  return json;
}

Json frame_json(std::span<const Round> rounds, std::size_t frame) {
  const FrameDetail detail = describe_frame(rounds, frame);
  Json json{{"frame", frame}, {"scopes", Json::array()}};
  for (const FrameValue& one : detail.channels) json["channels"].push_back(frame_value_json(one));
  for (const FrameValue& one : detail.scopes)
    json["scopes"].emplace_back(frame_value_json(one))["stands_out"] = one.stands_out;
  return json;
}

}  // namespace perfd
