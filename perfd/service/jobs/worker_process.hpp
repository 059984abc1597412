#pragma once

#include <functional>
#include <stop_token>
#include <string_view>

#include "perfd/service/jobs/job_spec.hpp"
#include "perfd/support/error.hpp"

namespace perfd {

/// The worker died, through no known fault of the commit's.
struct WorkerLost : Error {
  using Error::Error;
};

/// Runs `perfd work` under a supervisor, so that it cannot outlive us. Throws WorkerLost, or
/// Cancelled once `stop` asks.
JobResult run_worker(const JobSpec& spec, const std::function<void(std::string_view)>& log,
                     const std::stop_token& stop);

/// The other end: a spec on standard input, and its result on standard output.
void work_on_standard_streams();

}  // namespace perfd
