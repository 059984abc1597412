#pragma once

#include <functional>
#include <stop_token>
#include <string_view>

#include "perfd/service/jobs/order.hpp"

namespace perfd {

/// The worker died, through no known fault of the commit's.
struct WorkerLost : Error {
  using Error::Error;
};

/// Runs `perfd work` under a warden, so that it cannot outlive us. Throws WorkerLost, or Cancelled
/// once `stop` asks.
JobResult run_worker(const JobOrder& order, const std::function<void(std::string_view)>& log,
                     const std::stop_token& stop);

/// The other end: an order on standard input, and its result on standard output.
void work_on_standard_streams();

}  // namespace perfd
