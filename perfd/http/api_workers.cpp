#include "perfd/http/api.hpp"

namespace perfd::http {

Response post_start(Service& service, const Request& request) {
  const Json body = body_of(request, "StartRequest");
  const std::optional<JobSpec> spec = service.lab.start(request.caller.job, body["worker"]);
  if (!spec) throw Refusal{409, "job {} has ended", request.caller.job};
  return json_response(*spec);
}

Response post_report(Service& service, const Request& request) {
  const Json body = body_of(request, "ReportRequest");
  const Id job = request.caller.job;
  LogTail log{body["skipped_bytes"]};
  log.append(body["log"].get_ref<const std::string&>());
  std::optional<JobResult> result;
  if (body.contains("result")) result = body["result"].get<JobResult>();
  if (!service.lab.report(job, body["worker"], std::move(log), result)) {
    throw Refusal{409, "job {} has ended, or gone to another worker", job};
  }
  if (result) service.wake();
  return json_response({{"id", job}});
}

}  // namespace perfd::http
