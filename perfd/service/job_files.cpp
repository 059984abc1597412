#include "perfd/service/job_files.hpp"

#include <nlohmann/json.hpp>

#include "perfd/formats/json.hpp"

namespace perfd {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(JobOrder, kind, repository, workspace, checkouts, base, head,
                                   tip, suite, rounds, solo_rounds, time_limit_s)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(JobResult, failure, base_run, head_run, under_load, report,
                                   markdown, suspects)

std::string serialize_order(const JobOrder& order) {
  return to_text(order);
}

JobOrder parse_order(std::string_view text) {
  return parse_json(text).get<JobOrder>();
}

std::string serialize_result(const JobResult& result) {
  return to_text(result);
}

JobResult parse_result(std::string_view text) {
  return parse_json(text).get<JobResult>();
}

}  // namespace perfd
