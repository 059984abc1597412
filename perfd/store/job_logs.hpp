#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "perfd/store/store.hpp"

namespace perfd {

/// The end of a job's log.
struct JobLog {
  std::size_t skipped_bytes = 0;
  std::string text;

  void append(std::string_view bytes);
};

void set_job_log(Connection& db, Id job, const JobLog& log);
JobLog job_log(const Connection& db, Id job);
/// Drops the logs of the jobs before this one, except where they failed.
void drop_logs_before(Connection& db, Id job);

}  // namespace perfd
