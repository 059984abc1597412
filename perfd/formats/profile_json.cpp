#include "perfd/formats/profile_json.hpp"

#include <cmath>

#include <nlohmann/json.hpp>

#include "perfd/formats/run_file.hpp"

namespace perfd {
namespace {

/// To a nanosecond, which keeps a tree's text short.
double rounded(double amount) {
  return std::round(amount * 1e6) / 1e6;
}

std::string text_at(const Json& json, const char* key) {
  return json.at(key).get<std::optional<std::string>>().value_or("");
}

Json place_json(const FunctionId& function, int line) {
  return {{"name", function.name},
          {"file", text_or_null(function.file)},
          {"line", line > 0 ? Json(line) : Json()}};
}

void read_place(const Json& json, FunctionId& function, int& line) {
  function = {json.at("name"), text_at(json, "file")};
  line = json.at("line").get<std::optional<int>>().value_or(0);
}

}  // namespace

void to_json(Json& json, const FunctionChange& change) {
  const std::optional<Interval>& bounds = change.delta_bounds;
  json = place_json(change.function, change.line);
  json.update(
      {{"delta_ms", change.resource == Resource::time ? Json(rounded(change.delta)) : Json()},
       {"changed", change.changed},
       {"unit", spelling(change.resource)},
       {"delta", rounded(change.delta)},
       {"base", change.base ? Json(rounded(*change.base)) : Json()},
       {"head", rounded(change.head)},
       {"interval", bounds ? Json{rounded(bounds->low), rounded(bounds->high)} : Json()},
       {"caller", text_or_null(change.caller)},
       {"changed_caller", text_or_null(change.changed_caller)},
       {"via", text_or_null(change.via)}});
}

void from_json(const Json& json, FunctionChange& change) {
  change = {.resource = read_spelling(json, "unit", Resource::time),
            .base = json.at("base").get<std::optional<double>>(),
            .head = json.at("head"),
            .delta = json.at("delta"),
            .changed = json.at("changed"),
            .caller = text_at(json, "caller"),
            .changed_caller = text_at(json, "changed_caller"),
            .via = text_at(json, "via")};
  read_place(json, change.function, change.line);
  if (const Json& ends = json.at("interval"); !ends.is_null())
    change.delta_bounds = {ends.at(0), ends.at(1)};
}

void to_json(Json& json, const Profile& profile) {
  json = case_fields(profile.subject);
  if (profile.metric.is_scope()) json["scope"] = profile.metric.series;
  json.update({{"metric", profile.metric.name()},
               {"unit", spelling(profile.resource)},
               {"paired", profile.paired},
               {"rounds", profile.rounds},
               {"frames", profile.frames},
               {"seconds", rounded(profile.time.count())},
               {"hitch_frames", profile.hitch_frames},
               {"functions", profile.functions},
               {"touched", profile.touched},
               {"explained", profile.explained},
               {"notes", profile.notes},
               {"tree", Json::array()}});
  for (const CallNode& node : profile.tree) {
    json["tree"]
        .emplace_back(place_json(node.function, node.line))
        .update({{"depth", node.depth},
                 {"kind", spelling(node.kind)},
                 {"base", rounded(node.base)},
                 {"head", rounded(node.head)},
                 {"changed", node.changed}});
  }
}

void from_json(const Json& json, Profile& profile) {
  profile = {.subject = read_case_fields(json),
             .metric = Metric::parse(json.at("metric").get<std::string>(), json.value("scope", "")),
             .resource = read_spelling(json, "unit", Resource::time),
             .paired = json.at("paired"),
             .rounds = json.at("rounds"),
             .frames = json.at("frames"),
             .time = Seconds{json.at("seconds").get<double>()},
             .hitch_frames = json.at("hitch_frames"),
             .functions = json.at("functions"),
             .touched = json.at("touched"),
             .explained = json.at("explained").get<std::optional<double>>(),
             .notes = json.at("notes")};
  for (const Json& entry : json.at("tree")) {
    CallNode node{.depth = entry.at("depth"),
                  .kind = read_spelling(entry, "kind", CodeKind::library),
                  .base = entry.at("base"),
                  .head = entry.at("head"),
                  .changed = entry.at("changed")};
    read_place(entry, node.function, node.line);
    profile.tree.push_back(std::move(node));
  }
}

}  // namespace perfd
