#include "perfd/service/jobs/job_spec.hpp"

#include <nlohmann/json.hpp>

#include "perfd/support/spelling.hpp"

namespace perfd {

void to_json(Json& json, const JobSpec& spec) {
  json = {{"kind", spelling(spec.kind)},
          {"folder", spec.folder},
          {"origin", spec.origin},
          {"class", spec.machine_class},
          {"checkouts", spec.checkouts},
          {"base", spec.base},
          {"head", spec.head},
          {"tip", spec.tip},
          {"suite", spec.suite},
          {"rounds", spec.rounds},
          {"solo_rounds", spec.solo_rounds},
          {"time_limit_s", spec.time_limit_s}};
}

void from_json(const Json& json, JobSpec& spec) {
  const std::string kind = json.at("kind");
  if (!parse_spelling<JobKind>(kind))
    throw Error{"this perfd knows no \"{}\" job; upgrade it", kind};
  spec = {*parse_spelling<JobKind>(kind),
          json.at("folder").get<std::string>(),
          json.at("origin"),
          json.at("class"),
          json.at("checkouts"),
          json.at("base"),
          json.at("head"),
          json.at("tip"),
          json.at("suite"),
          json.at("rounds"),
          json.at("solo_rounds"),
          json.at("time_limit_s")};
}

void to_json(Json& json, const JobResult& result) {
  json = {{"failure", result.failure},   {"base_run", result.base_run},
          {"head_run", result.head_run}, {"under_load", result.under_load},
          {"markdown", result.markdown}, {"suspects", result.suspects}};
  if (!result.report.empty()) json["report"] = parse_json(result.report);
}

void from_json(const Json& json, JobResult& result) {
  result = {json.value("failure", ""),
            json.value("base_run", ""),
            json.value("head_run", ""),
            json.value("under_load", false),
            json.contains("report") ? to_text(json["report"]) : "",
            json.value("markdown", ""),
            json.value("suspects", Json::array())};
}

void to_json(Json& json, const Ticket& ticket) {
  json = {{"job", ticket.job}, {"token", ticket.token}};
}

void from_json(const Json& json, Ticket& ticket) {
  ticket = {json.at("job"), json.at("token")};
}

}  // namespace perfd
