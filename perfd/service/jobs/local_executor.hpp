#pragma once

#include <mutex>
#include <stop_token>

#include "perfd/service/jobs/dispatcher.hpp"

namespace perfd {

/// Runs the jobs of projects with no classes on this machine, one at a time.
class LocalExecutor {
 public:
  LocalExecutor(Store& store, Dispatcher& dispatcher) : store_{store}, dispatcher_{dispatcher} {}

  /// Blocks until the job has ended, and nothing of it is left running. False if there was none.
  bool run_next(const std::stop_token& stop);
  /// Ends the job's worker, if it has one here. For any thread.
  void interrupt(Id job);

 private:
  void run(const Dispatcher::Assignment& assignment, const std::stop_token& stop);

  Store& store_;
  Dispatcher& dispatcher_;

  std::mutex mutex_;
  Id current_ = 0;
  std::stop_source interruption_;
};

}  // namespace perfd
