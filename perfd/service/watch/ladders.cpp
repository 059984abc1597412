#include "perfd/service/watch/ladders.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "perfd/explain/capacity.hpp"
#include "perfd/formats/run_file.hpp"
#include "perfd/model/summary.hpp"

namespace perfd {
namespace {

constexpr const char* rung_metric = "frame_ms.p95";

/// Something of each rung, by its entities.
template <typename Value>
using Rungs = std::map<int, Value>;
template <typename Value>
using Ladders = std::map<Case, Rungs<Value>>;

std::vector<std::string> metrics_of_a_rung() {
  std::vector<std::string> names{"frame_ms.median", rung_metric, "frame_ms.mean"};
  for (const std::string_view phase : phases) names.push_back(fmt::format("{}_ms.mean", phase));
  return names;
}

Ladders<Line> rung_lines(const Connection& db, std::span<const HistoryEntry> entries,
                         const std::string& metric, const CaseFilter& wanted) {
  const auto is_wanted = [&](const Case& one) { return one.entities && wanted(one.ladder()); };
  Ladders<Line> ladders;
  for (auto& [rung, line] : lines_of(db, entries, metric, is_wanted))
    ladders[rung.ladder()][*rung.entities] = std::move(line);
  return ladders;
}

/// Of the rungs that the result at `index` has.
std::vector<RungTime> times_at(const Rungs<Line>& rungs, std::size_t index, auto time_of) {
  std::vector<RungTime> times;
  times.reserve(rungs.size());
  for (const auto& [entities, line] : rungs) {
    if (line[index]) times.push_back({entities, std::invoke(time_of, *line[index])});
  }
  return times;
}

std::optional<double> capacity_of(std::span<const RungTime> times) {
  return times.size() >= 2 ? entities_at_60_fps(times) : std::nullopt;
}

double capacity_up_to_top(std::span<const RungTime> times) {
  if (times.front().frame_ms > smooth_frame_ms) return 0;
  const double top = times.back().entities;
  return std::min(capacity_of(times).value_or(top), top);
}

std::optional<Point> capacity_at(const Rungs<Line>& rungs, std::size_t index) {
  const std::vector<RungTime> raw = times_at(rungs, index, &Point::raw);
  if (raw.empty()) return std::nullopt;
  const auto off_by = [&](double errors) {
    return capacity_up_to_top(
        times_at(rungs, index, [&](const Point& one) { return one.steady + errors * one.error; }));
  };
  return Point{capacity_up_to_top(raw), off_by(0), std::abs(off_by(-1) - off_by(1)) / 2};
}

/// From the summary, which every run has.
Ladders<Metrics> raw_ladders(const Connection& db, Id run) {
  const Json summary = parse_json(run_summary(db, run).value());
  const std::vector<std::string> names = metrics_of_a_rung();
  Ladders<Metrics> ladders;
  for (const Json& item : summary.at("cases")) {
    const Case rung = read_case_fields(item);
    const Json& metrics = item.at("metrics");
    for (const std::string& name : names) {
      if (rung.entities && metrics.contains(name))
        ladders[rung.ladder()][*rung.entities][name] = metrics[name];
    }
  }
  return ladders;
}

Ladders<Metrics> steady_ladders(const Connection& db, Id run) {
  const HistoryEntry result{.run = run};
  Ladders<Metrics> ladders;
  for (const std::string& name : metrics_of_a_rung()) {
    for (const auto& [ladder, rungs] : rung_lines(db, {&result, 1}, name, any_case)) {
      for (const auto& [entities, line] : rungs) ladders[ladder][entities][name] = line[0]->steady;
    }
  }
  return ladders;
}

Json rungs_json(const Rungs<Metrics>& rungs) {
  Json list = Json::array();
  std::vector<RungTime> times;
  for (const auto& [entities, metrics] : rungs) {
    list.push_back({{"entities", entities}, {"metrics", metrics}});
    times.push_back({entities, metrics.at(rung_metric)});
  }
  return {{capacity_metric, capacity_of(times)}, {"rungs", std::move(list)}};
}

}  // namespace

std::map<Case, CapacityLine> capacity_lines(const Connection& db,
                                            std::span<const HistoryEntry> entries,
                                            const CaseFilter& wanted) {
  std::map<Case, CapacityLine> lines;
  for (const auto& [ladder, rungs] : rung_lines(db, entries, rung_metric, wanted)) {
    if (rungs.size() < 2) continue;
    Line line(entries.size());
    for (std::size_t index = 0; index < line.size(); ++index)
      line[index] = capacity_at(rungs, index);
    lines[ladder] = {std::move(line), rungs.rbegin()->first};
  }
  return lines;
}

bool bears_on_capacity(const Change& change, const Case& ladder) {
  return change.subject.ladder() == ladder && change.metric.is_channel() &&
         change.metric.series == "frame_ms";
}

Json capacities_json(const Connection& db, const HistoryEntry& result) {
  Json list = Json::array();
  for (const auto& [ladder, rungs] : rung_lines(db, {&result, 1}, rung_metric, any_case)) {
    if (rungs.size() < 2) continue;
    list.emplace_back(case_fields(ladder))
        .update({{"count", capacity_of(times_at(rungs, 0, &Point::raw))},
                 {"steady", capacity_of(times_at(rungs, 0, &Point::steady))},
                 {"top_rung", rungs.rbegin()->first}});
  }
  return list;
}

Json ladders_document(const Connection& db, const RunListing& run) {
  const auto steady =
      run.source == RunSource::measured ? steady_ladders(db, run.id) : Ladders<Metrics>{};
  Json list = Json::array();
  for (const auto& [ladder, rungs] : raw_ladders(db, run.id)) {
    list.emplace_back(case_fields(ladder))
        .update({{"top_rung", rungs.rbegin()->first},
                 {"raw", rungs_json(rungs)},
                 {"steady", steady.contains(ladder) ? rungs_json(steady.at(ladder)) : Json()}});
  }
  return {{"ladders", std::move(list)}};
}

}  // namespace perfd
