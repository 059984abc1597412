#include "perfd/formats/alert_json.hpp"

#include <nlohmann/json.hpp>

#include "perfd/formats/run_file.hpp"

namespace perfd {

void to_json(Json& json, const AlertEvent& event) {
  json = {
      {"state", spelling(event.state)}, {"by", event.by}, {"note", event.note}, {"at", event.at}};
}

void from_json(const Json& json, AlertEvent& event) {
  event = {read_spelling(json, "state", AlertState::open), json.at("by"), json.at("note"),
           json.at("at")};
}

void to_json(Json& json, const Span& span) {
  json = {{"base", span.base}, {"head", span.head}};
}

void from_json(const Json& json, Span& span) {
  span = {json.at("base"), json.at("head")};
}

void to_json(Json& json, const Inquiry& inquiry) {
  json = {{"kind", spelling(inquiry.kind)}, {"candidates", inquiry.candidates}};
  json["checks"] = Json::array();
  for (const auto& [subject, metric] : inquiry.checks)
    json["checks"].emplace_back(case_fields(subject))["metric"] = metric.label();
}

void from_json(const Json& json, Inquiry& inquiry) {
  inquiry = {.kind = read_spelling(json, "kind", AlertKind::regression),
             .candidates = json.at("candidates")};
  for (const Json& check : json.at("checks"))
    inquiry.checks.push_back({read_case_fields(check), Metric::parse_label(check.at("metric"))});
}

}  // namespace perfd
