#include "perfd/service/jobs/worker_process.hpp"

#include <iostream>

#include <nlohmann/json.hpp>

#include "perfd/process/command.hpp"
#include "perfd/process/self.hpp"
#include "perfd/service/jobs/worker.hpp"

namespace perfd {

JobResult run_worker(const JobSpec& spec, const std::function<void(std::string_view)>& log,
                     const std::stop_token& stop) {
  // This very program, even if an upgrade has replaced its file.
  const Command command{.arguments = {own_executable, "work"}, .stop = stop, .echo = log};
  const Seconds limit{spec.time_limit_s};
  const Clock::time_point deadline = deadline_in(limit);
  // Not as an argument, where `ps` would show any password in the origin.
  const Outcome outcome = run_command(command, limit, Output::is_result, to_text(spec));
  if (outcome.failure.empty()) return parse_json(outcome.output);
  if (Clock::now() >= deadline)
    return JobResult::failed("the job " + outcome.failure + outcome.log.excerpt());
  throw WorkerLost{"the worker {}{}", outcome.failure, outcome.log.excerpt()};
}

void work_on_standard_streams() {
  std::cout << to_text(do_job(Json::parse(std::cin)));
}

}  // namespace perfd
