#pragma once

#include "perfd/service/jobs/job_spec.hpp"

namespace perfd {

/// Does a job in this process, with its log on standard error. It first waits for any other worker
/// on the machine, so that no measurement runs beside another, or beside a build.
JobResult do_job(const JobSpec& spec);

}  // namespace perfd
