#pragma once

#include "perfd/store/store.hpp"
#include "perfd/support/log_tail.hpp"

namespace perfd {

void set_job_log(Connection& db, Id job, const LogTail& log);
LogTail job_log(const Connection& db, Id job);
/// Drops the logs of the jobs before this one, except where they failed.
void drop_logs_before(Connection& db, Id job);

}  // namespace perfd
