#include "perfd/service/jobs/job_spec.hpp"

#include <nlohmann/json.hpp>

#include "perfd/formats/alert_json.hpp"
#include "perfd/formats/change_json.hpp"
#include "perfd/support/collect.hpp"
#include "perfd/support/error.hpp"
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
  visit("tip", spec.lender);
  visit("suite", spec.suite);
  visit("rounds", spec.rounds);
  visit("solo_rounds", spec.solo_rounds);
  visit("time_limit_s", spec.time_limit_s);
}

Json evidence_json(const JobEvidence& evidence) {
  Json json{{"base_run", evidence.base_run}, {"head_run", evidence.head_run},
            {"markdown", evidence.markdown}, {"suspects", evidence.suspects},
            {"good", evidence.good},         {"summary", evidence.summary},
            {"changes", evidence.changes}};
  if (!evidence.report.empty()) json["report"] = parse_json(evidence.report);
  return json;
}

JobEvidence read_evidence(const Json& json) {
  return {.base_run = json.value("base_run", ""),
          .head_run = json.value("head_run", ""),
          .report = json.contains("report") ? to_text(json["report"]) : "",
          .markdown = json.value("markdown", ""),
          .suspects = json.value("suspects", Json::array()),
          .good = json.value("good", ""),
          .summary = json.value("summary", ""),
          .changes = json.value("changes", Json::array())};
}

}  // namespace

void to_json(Json& json, const JobSpec& spec) {
  json = {{"kind", spelling(spec.kind)}, {"max_rounds", spec.max_rounds},
          {"broken", spec.broken},       {"inquiry", spec.inquiry},
          {"rules", spec.rules},         {"expects_gain", spec.expects_gain},
          {"profiles", spec.profiles}};
  for_each_field(spec, [&](const char* key, const auto& value) { json[key] = value; });
}

void from_json(const Json& json, JobSpec& spec) {
  const std::optional<JobKind> kind = parse_spelling<JobKind>(unquoted(json.at("kind")));
  if (!kind) throw Error{"this perfd knows no {} job; upgrade it", to_text(json["kind"])};
  spec.kind = *kind;
  spec.max_rounds = json.value("max_rounds", spec.max_rounds);
  spec.profiles = json.value("profiles", spec.profiles);
  spec.broken = json.value("broken", spec.broken);
  spec.inquiry = json.value("inquiry", spec.inquiry);
  spec.rules = json.value("rules", spec.rules);
  spec.expects_gain = json.value("expects_gain", false);
  for_each_field(spec, [&](const char* key, auto& value) { json.at(key).get_to(value); });
}

void to_json(Json& json, const JobResult& result) {
  json = evidence_json(result);
  json.update({{"failure", result.failure},
               {"under_load", result.under_load},
               {"more_culprits", collect(result.more_culprits, evidence_json)}});
  if (result.answer) json["answer"] = spelling(*result.answer);
}

void from_json(const Json& json, JobResult& result) {
  result = {read_evidence(json), json.value("failure", ""), json.value("under_load", false),
            collect(json.value("more_culprits", Json::array()), read_evidence),
            parse_spelling<Answer>(json.value("answer", ""))};
}

}  // namespace perfd
