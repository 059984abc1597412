#include "perfd/service/jobs/order.hpp"

#include <nlohmann/json.hpp>

#include "perfd/support/spelling.hpp"

namespace perfd {

void to_json(Json& json, const JobOrder& order) {
  json = {{"kind", spelling(order.kind)},
          {"folder", order.folder},
          {"origin", order.origin},
          {"class", order.machine_class},
          {"checkouts", order.checkouts},
          {"base", order.base},
          {"head", order.head},
          {"tip", order.tip},
          {"suite", order.suite},
          {"rounds", order.rounds},
          {"solo_rounds", order.solo_rounds},
          {"time_limit_s", order.time_limit_s}};
}

void from_json(const Json& json, JobOrder& order) {
  const std::string kind = json.at("kind");
  if (!parse_spelling<JobKind>(kind))
    throw Error{"this perfd knows no \"{}\" job; upgrade it", kind};
  order = {*parse_spelling<JobKind>(kind),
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
