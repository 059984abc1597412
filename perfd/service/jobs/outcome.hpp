#pragma once

#include "perfd/service/jobs/job_spec.hpp"
#include "perfd/service/watch/watched_project.hpp"
#include "perfd/store/jobs.hpp"

namespace perfd {

/// What a job is given, with the anchor chosen as of now.
JobSpec spec_for(const Connection& db, const WatchedProject& project, const Job& job,
                 const Lender& lender);

/// Does the slow part of taking a result in, and returns the rest: a step for the transaction that
/// ends the job, which stores the runs, raises the alerts, and notes them in the job.
std::function<void(Connection&, Job&)> prepare_outcome(const Store& store,
                                                       const ServerSettings& settings,
                                                       const WatchedProject& project,
                                                       const Job& job, const JobResult& result);

}  // namespace perfd
