#include "perfd/service/local_executor.hpp"

#include "perfd/runner/command.hpp"
#include "perfd/service/job_files.hpp"

namespace perfd {

JobResult LocalExecutor::execute(const JobOrder& order, const LogSink& log,
                                 const std::stop_token& stop) {
  // This very program, even if an upgrade has replaced its file.
  const Command command{
      .arguments = {"/proc/self/exe", "work", serialize_order(order)}, .stop = stop, .echo = log};
  const Seconds limit{order.time_limit_s};
  const Clock::time_point deadline = deadline_in(limit);
  const Outcome outcome = run_command(command, limit, Output::is_result);
  if (outcome.failure.empty()) return parse_result(outcome.output);
  if (Clock::now() >= deadline) return {"the job " + outcome.failure + outcome.log.excerpt()};
  throw WorkerLost{"the worker {}{}", outcome.failure, outcome.log.excerpt()};
}

}  // namespace perfd
