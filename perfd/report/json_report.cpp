#include "perfd/report/json_report.hpp"

#include <cmath>

#include <nlohmann/json.hpp>

#include "perfd/core/summary.hpp"
#include "perfd/formats/run_file.hpp"
#include "perfd/report/phrases.hpp"

namespace perfd {
namespace {

Json or_null(std::optional<double> value) {
  return value ? Json(*value) : Json();
}

/// Null where an end is unknown or infinite.
Json range(std::optional<double> low, std::optional<double> high) {
  if (!low || !high || !std::isfinite(*low) || !std::isfinite(*high)) return nullptr;
  return Json::array({*low, *high});
}

Json budget_json(const Budget& budget) {
  constexpr std::array keys{"max_increase_fraction", "max_increase", "max", "min"};
  return {{keys.at(static_cast<std::size_t>(budget.kind)), budget.limit},
          {"origin", budget.origin}};
}

Json change_json(const Change& change) {
  Json json = case_fields(change.subject);
  json["metric"] = change.metric.name();
  if (change.metric.kind == Metric::Kind::scope) json["scope"] = change.metric.series;
  json["verdict"] = to_string(change.verdict);
  json["budget"] = change.budget ? budget_json(*change.budget) : Json();
  json["base"] = or_null(change.base);
  json["head"] = or_null(change.head);
  json["change"] = or_null(change.relative(change.delta));
  json["delta"] = change.base && change.head ? Json(change.delta) : Json();
  json["interval"] = json["delta_interval"] = nullptr;
  if (const auto& bounds = change.delta_bounds) {
    json["interval"] = range(change.relative(bounds->low), change.relative(bounds->high));
    json["delta_interval"] = range(bounds->low, bounds->high);
  }
  if (const auto& bounds = change.head_bounds) {
    json["head_interval"] = range(bounds->low, bounds->high);
  }
  json["drift"] = change.drift;
  json["rounds"] = change.rounds;
  json["exact"] = change.exact;
  json["moved"] = change.moved;
  if (!change.note.empty()) json["note"] = change.note;
  json["causes"] = Json::array();
  for (const Cause& cause : change.causes) {
    json["causes"].push_back({{"scope", cause.scope}, {"delta_ms", cause.delta_ms}});
  }
  return json;
}

}  // namespace

Json summary_json(const Run& run) {
  const Summary summary = summarize(run);
  Json json = run_header(run);
  json["warnings"] = summary.warnings;
  json["cases"] = json["ladders"] = Json::array();
  for (const CaseSummary& entry : summary.cases) {
    Json& item = json["cases"].emplace_back(case_fields(entry.subject));
    item["rounds"] = entry.rounds;
    item["frames"] = entry.frames;
    item["metrics"] = entry.metrics;
    item["scopes"] = entry.scopes;
    if (!entry.state_hash.empty()) item["state_hash"] = entry.state_hash;
  }
  for (const LadderSummary& entry : summary.ladders) {
    json["ladders"].emplace_back(case_fields(entry.subject))["metrics"] = entry.metrics;
  }
  return json;
}

Json verdict_json(const Report& report) {
  const Comparison& comparison = report.comparison;
  Json json;
  json["verdict"] = to_string(comparison.verdict);
  json["summary"] = headline(comparison);
  json["base"] = run_header(report.base);
  json["head"] = run_header(report.head);
  json["paired"] = comparison.paired;
  json["added"] = comparison.added;
  json["removed"] = comparison.removed;
  json["warnings"] = comparison.warnings;
  if (!report.settle.empty()) json["settle"] = report.settle;
  json["changes"] = Json::array();
  for (const Change& change : comparison.changes) json["changes"].push_back(change_json(change));
  return json;
}

}  // namespace perfd
