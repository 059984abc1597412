#include "perfd/service/jobs/job_spec.hpp"

#include <nlohmann/json.hpp>

#include "perfd/formats/change_json.hpp"
#include "perfd/support/spelling.hpp"

namespace perfd {
namespace {

/// Those that every release has sent, but for the kind.
void for_each_field(auto& spec, auto visit) {
  visit("folder", spec.folder);
  visit("origin", spec.origin);
  visit("class", spec.machine_class);
  visit("checkouts", spec.checkouts);
  visit("base", spec.base);
  visit("head", spec.head);
  visit("tip", spec.tip);
  visit("suite", spec.suite);
  visit("rounds", spec.rounds);
  visit("solo_rounds", spec.solo_rounds);
  visit("time_limit_s", spec.time_limit_s);
}

}  // namespace

void to_json(Json& json, const JobSpec& spec) {
  json = {{"kind", spelling(spec.kind)}, {"max_rounds", spec.max_rounds}, {"broken", spec.broken}};
  for_each_field(spec, [&](const char* key, const auto& value) { json[key] = value; });
}

void from_json(const Json& json, JobSpec& spec) {
  const std::optional<JobKind> kind = parse_spelling<JobKind>(unquoted(json.at("kind")));
  if (!kind) throw Error{"this perfd knows no {} job; upgrade it", to_text(json["kind"])};
  spec.kind = *kind;
  spec.max_rounds = json.value("max_rounds", spec.max_rounds);
  spec.broken = json.value("broken", spec.broken);
  for_each_field(spec, [&](const char* key, auto& value) { json.at(key).get_to(value); });
}

void to_json(Json& json, const JobResult& result) {
  json = {{"failure", result.failure},   {"base_run", result.base_run},
          {"head_run", result.head_run}, {"under_load", result.under_load},
          {"markdown", result.markdown}, {"suspects", result.suspects}};
  if (!result.report.empty()) json["report"] = parse_json(result.report);
}

void from_json(const Json& json, JobResult& result) {
  result = {.failure = json.value("failure", ""),
            .base_run = json.value("base_run", ""),
            .head_run = json.value("head_run", ""),
            .under_load = json.value("under_load", false),
            .report = json.contains("report") ? to_text(json["report"]) : "",
            .markdown = json.value("markdown", ""),
            .suspects = json.value("suspects", Json::array())};
}

}  // namespace perfd
