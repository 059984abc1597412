#pragma once

#include <mutex>
#include <optional>
#include <stop_token>

#include "perfd/client/nomad.hpp"
#include "perfd/service/access.hpp"
#include "perfd/service/jobs/dispatcher.hpp"

namespace perfd {

/// Runs the jobs of projects with classes in the lab. Nomad places each on a node, and again if
/// that is lost; the worker there asks us for its spec, and reports back. All that we need to
/// know of a job is in the store, so it carries on through our restart.
class NomadExecutor {
 public:
  NomadExecutor(Store& store, Dispatcher& dispatcher, Access& access, const NomadSettings& settings,
                const std::stop_token& stop)
      : store_{store},
        dispatcher_{dispatcher},
        access_{access},
        jobs_per_class_{settings.jobs_per_class},
        nomad_{settings.address, settings.name_space, settings.token, stop} {}

  /// Takes back from Nomad what has ended, and gives it what is next. Does all that it can, and
  /// then throws the first problem.
  void synchronize();

  // These two are what workers ask, on any thread. A job is the last worker's to start it: one on
  // a node that Nomad has given up for lost may well be running still.

  /// Nothing if the job has ended.
  std::optional<JobSpec> start(Id id, const std::string& worker);
  /// False, and nothing is kept, if the job is not that worker's any more.
  bool report(Id id, const std::string& worker, LogTail log,
              const std::optional<JobResult>& result);

 private:
  /// Whether Nomad still has it.
  bool follow(const Job& job);
  /// `placed` are the priorities of the jobs that Nomad has already.
  void dispatch_queued(const std::string& machine_class, std::vector<int> placed);

  Store& store_;
  Dispatcher& dispatcher_;
  Access& access_;
  std::size_t jobs_per_class_;
  Nomad nomad_;
  /// From learning whose a job is until acting on that.
  std::mutex assignment_mutex_;
};

}  // namespace perfd
