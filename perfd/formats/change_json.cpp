#include "perfd/formats/change_json.hpp"

#include <cmath>

#include <nlohmann/json.hpp>

#include "perfd/formats/profile_json.hpp"
#include "perfd/formats/run_file.hpp"

namespace perfd {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Change::Tail, base, head)

namespace {

constexpr std::string_view fraction_suffix = "_fraction";

/// Null where an end is unknown or infinite.
Json range(std::optional<double> low, std::optional<double> high) {
  if (!low || !high || !std::isfinite(*low) || !std::isfinite(*high)) return nullptr;
  return Json::array({*low, *high});
}

Interval read_range(const Json& ends) {
  return ends.is_null() ? Interval{-HUGE_VAL, HUGE_VAL} : Interval{ends.at(0), ends.at(1)};
}

Json budget_json(const Budget& budget) {
  const std::string key =
      spelling(budget.kind) + std::string{budget.is_fraction ? fraction_suffix : ""};
  return {{key, budget.limit}, {"origin", budget.origin}};
}

Budget read_budget(const Json& json, const Metric& metric) {
  for (const auto& [key, limit] : json.items()) {
    const std::string kind = key.substr(0, key.find(fraction_suffix));
    if (const auto known = parse_spelling<Budget::Kind>(kind))
      return {.metric = metric,
              .kind = *known,
              .limit = limit,
              .is_fraction = kind != key,
              .origin = json.at("origin")};
  }
  throw Error{"the budget on {} has no limit", metric.label()};
}

}  // namespace

void to_json(Json& json, const Cause& cause) {
  json = {{"scope", cause.scope}, {"delta_ms", cause.delta_ms}};
}

void to_json(Json& json, const Change& change) {
  json = case_fields(change.subject);
  json["metric"] = change.metric.name();
  if (change.metric.is_scope()) json["scope"] = change.metric.series;
  json["unit"] = change.metric.quantity.unit;
  json["better"] = spelling(change.metric.quantity.better);
  json["verdict"] = spelling(change.verdict);
  json["budget"] = change.budget ? budget_json(*change.budget) : Json();
  json["base"] = change.base;
  json["head"] = change.head;
  json["change"] = change.relative(change.delta);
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
  json["pace"] = spelling(change.pace);
  if (const auto& bounds = change.on_all_cores)
    json["all_cores_interval"] = range(bounds->low, bounds->high);
  json["exact"] = change.exact;
  json["moved"] = change.moved;
  json["same"] = change.same;
  if (!change.note.empty()) json["note"] = change.note;
  if (change.recurring_tail) json["steady"] = *change.recurring_tail;
  json["causes"] = change.causes;
  json["functions"] = change.functions;
}

void from_json(const Json& json, Change& change) {
  change = {.subject = read_case_fields(json),
            .metric = Metric::parse(json.at("metric").get<std::string>(), json.value("scope", "")),
            .verdict = read_spelling(json, "verdict", Verdict::inconclusive),
            .base = json.at("base").get<std::optional<double>>(),
            .head = json.at("head").get<std::optional<double>>(),
            .delta = json.at("delta").get<std::optional<double>>().value_or(0),
            .delta_bounds = read_range(json.at("delta_interval")),
            .drift = json.at("drift"),
            .rounds = json.at("rounds"),
            .pace = read_spelling(json, "pace", Pace::lockstep),
            .exact = json.at("exact"),
            .moved = json.at("moved"),
            .same = json.value("same", false),
            .note = json.value("note", "")};
  if (json.contains("head_interval")) change.head_bounds = read_range(json["head_interval"]);
  if (json.contains("all_cores_interval"))
    change.on_all_cores = read_range(json["all_cores_interval"]);
  Quantity& quantity = change.metric.quantity;
  quantity.unit = json.value("unit", quantity.unit);
  quantity.better = read_spelling(json, "better", quantity.better);
  if (!json.at("budget").is_null()) change.budget = read_budget(json["budget"], change.metric);
  if (json.contains("steady")) json["steady"].get_to(change.recurring_tail);
  for (const Json& cause : json.at("causes"))
    change.causes.push_back({cause.at("scope"), cause.at("delta_ms")});
  change.functions = json.value("functions", change.functions);
}

}  // namespace perfd
