#include <cmath>

#include <nlohmann/json.hpp>

#include "perfd/formats/change_json.hpp"
#include "perfd/formats/profile_json.hpp"
#include "perfd/formats/run_file.hpp"
#include "perfd/report/phrases.hpp"
#include "perfd/report/render.hpp"

namespace perfd {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Cost, fixed_ms, per_entity_us, per_pixel_ns, superlinear)

namespace {

Json image_paths(const std::map<Case, std::string>& stems, const Case& subject) {
  Json paths = Json::array();
  if (const auto stem = stems.find(subject); stem != stems.end()) {
    for (const char* suffix : image_suffixes) paths.push_back(stem->second + suffix);
  }
  return paths;
}

Json divergence_json(const Divergence& divergence, const Report& report) {
  Json json = case_fields(divergence.subject);
  json["state_changed"] = divergence.state_differs();
  json["base_state_hash"] = divergence.base_hash;
  json["head_state_hash"] = divergence.head_hash;
  json["pixels_changed_percent"] =
      divergence.changed_pixels ? Json(*divergence.changed_pixels * 100) : Json();
  json["images"] = image_paths(report.images, divergence.subject);
  json["first_frame"] = divergence.first_frame;
  json["first_frame_images"] = image_paths(report.first_images, divergence.subject);
  return json;
}

void add_explanations(Json& json, const Report& report) {
  const Comparison& comparison = report.comparison;
  json["divergences"] = json["costs"] = json["entities_at_60_fps"] = json["hitches"] =
      Json::array();
  for (const Divergence& divergence : comparison.divergences) {
    json["divergences"].push_back(divergence_json(divergence, report));
  }
  for (const auto& [scene, metric, base, head] : comparison.costs) {
    json["costs"].push_back(
        {{"scene", scene}, {"metric", metric.name()}, {"base", base}, {"head", head}});
  }
  for (const auto& [ladder, top_rung, base, head] : comparison.capacities) {
    json["entities_at_60_fps"]
        .emplace_back(case_fields(ladder))
        .update({{"top_rung", top_rung}, {"base", base}, {"head", head}});
  }
  for (const auto& [subject, hitches] : comparison.hitches) {
    json["hitches"]
        .emplace_back(case_fields(subject))
        .update({{"base", hitches_json(hitches.base)}, {"head", hitches_json(hitches.head)}});
  }
}

}  // namespace

Json hitches_json(const Hitches& hitches) {
  Json json{{"recurring", Json::array()}, {"stray_fraction", hitches.stray_fraction}};
  for (const auto& [frame, frame_ms, usual_ms, scope] : hitches.recurring) {
    json["recurring"].push_back({{"frame", frame},
                                 {"frame_ms", frame_ms},
                                 {"usual_ms", usual_ms},
                                 {"scope", text_or_null(scope)}});
  }
  return json;
}

Json verdict_json(const Report& report) {
  const Comparison& comparison = report.comparison;
  Json json{{"verdict", spelling(comparison.verdict)},
            {"summary", headline(comparison)},
            {"base", run_header(report.base)},
            {"head", run_header(report.head)},
            {"paired", comparison.paired},
            {"changes", comparison.changes},
            {"added", comparison.added},
            {"removed", comparison.removed},
            {"doubts", comparison.doubts},
            {"warnings", comparison.warnings}};
  if (!report.accepted.empty()) json["accepted"] = report.accepted;
  if (!report.reproduce.empty()) json["reproduce"] = report.reproduce;
  if (!report.settle.empty()) json["settle"] = report.settle;
  if (report.settle_time) json["settle_s"] = std::ceil(report.settle_time->count());
  if (!report.advice.empty()) json["advice"] = report.advice;
  if (comparison.profile) json["profile"] = *comparison.profile;
  add_explanations(json, report);
  return json;
}

}  // namespace perfd
