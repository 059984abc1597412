#pragma once

#include "perfd/service/executor.hpp"

namespace perfd {

/// Runs `perfd work ORDER` on this machine, under a warden, so that it cannot outlive us.
class LocalExecutor final : public Executor {
 public:
  JobResult execute(const JobOrder& order, const LogSink& log,
                    const std::stop_token& stop) override;
};

}  // namespace perfd
