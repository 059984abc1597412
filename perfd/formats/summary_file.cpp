#include "perfd/formats/summary_file.hpp"

#include <utility>

#include <nlohmann/json.hpp>

#include "perfd/formats/run_file.hpp"
#include "perfd/formats/run_view.hpp"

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

Json case_summary_json(const CaseSummary& entry) {
  Json json = case_fields(entry.subject);
  json["rounds"] = entry.rounds;
  json["frames"] = entry.frames;
  json["metrics"] = entry.metrics;
  json["scopes"] = entry.scopes;
  if (!entry.state_hash.empty()) json["state_hash"] = entry.state_hash;
  return json;
}

Json all_but_cases(const Run& run, const Summary& summary) {
  Json json = run_header(run);
  json["warnings"] = summary.warnings;
  json["ladders"] = Json::array();
  for (const LadderSummary& entry : summary.ladders) {
    json["ladders"].emplace_back(case_fields(entry.subject))["metrics"] = entry.metrics;
  }
  return json;
}

}  // namespace

Json summary_json(const Run& run, const Summary& summary) {
  Json json = all_but_cases(run, summary);
  json["cases"] = Json::array();
  for (const CaseSummary& entry : summary.cases) json["cases"].push_back(case_summary_json(entry));
  return json;
}

void write_summary(const CaseSource& source, const std::function<void(const Reading&)>& on_reading,
                   const std::function<void(std::string_view)>& write) {
  const char* before = R"({"cases":[)";
  const auto write_case = [&](const CaseSummary& entry) {
    write(std::exchange(before, ","));
    write(to_text(case_summary_json(entry)));
  };
  const Summary rest = summarize(source, {on_reading, write_case});
  write("]," + to_text(all_but_cases(source.header(), rest)).substr(1) + '\n');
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
  const RunView file{text, origin};
  if (file.thinned() == nullptr) return {file.header(), summarize(file)};
  try {
    return {read_run_header(*file.thinned()), read_thinned(*file.thinned())};
  } catch (const Error& error) {
    throw invalid_run_file(origin, error.what());
  }
}

}  // namespace perfd
