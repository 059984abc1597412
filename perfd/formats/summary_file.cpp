#include "perfd/formats/summary_file.hpp"

#include <nlohmann/json.hpp>

#include "perfd/formats/run_file.hpp"

namespace perfd {
namespace {

Summary read_thinned(const Json& json) {
  Summary summary{.warnings = json.value("warnings", Json::array())};
  for (const Json& item : json["cases"]) {
    const Case subject = read_case_fields(item);
    if (!item.contains("summary")) throw Error{"{} has no summary", to_string(subject)};
    const Json& kept = item["summary"];
    summary.cases.push_back({subject, kept["rounds"], kept["frames"], kept["metrics"],
                             kept["scopes"], kept.value("state_hash", "")});
  }
  for (const Json& item : json.value("ladders", Json::array())) {
    summary.ladders.push_back({read_case_fields(item), item["metrics"]});
  }
  return summary;
}

}  // namespace

Json summary_json(const Run& run, const Summary& summary) {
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

std::string thinned_run_file(std::string_view summary_text) {
  Json json = parse_json(summary_text);
  json["format"] = run_file_format;
  json["thinned"] = true;
  for (Json& item : json["cases"]) {
    Json thinned = case_fields(read_case_fields(item));
    for (const auto& field : thinned.items()) item.erase(field.key());
    thinned["summary"] = std::move(item);
    item = std::move(thinned);
  }
  json["warnings"].push_back("retention has thinned this run: only its summary is left");
  return to_text(json) + '\n';
}

SummarizedRun summarize_run_file(std::string_view text, std::string_view origin) {
  const Json json = parse_run_json(text, origin);
  if (!json.value("thinned", false)) {
    Run run = read_run(json, origin);
    Summary summary = summarize(run);
    return {std::move(run), std::move(summary)};
  }
  try {
    return {read_run_header(json), read_thinned(json)};
  } catch (const Error& error) {
    throw invalid_run_file(origin, error.what());
  }
}

}  // namespace perfd
