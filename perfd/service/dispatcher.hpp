#pragma once

#include <list>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>

#include "perfd/service/executor.hpp"
#include "perfd/service/follower.hpp"

namespace perfd {

/// Takes jobs off the queue, one at a time. A job's whole outcome is one transaction, so one that
/// is cut short has left nothing behind, and simply runs again.
class Dispatcher {
 public:
  Dispatcher(Store& store, const ServerSettings& settings, std::list<Follower>& projects,
             Executor& executor)
      : store_{store}, settings_{settings}, projects_{projects}, executor_{executor} {}

  /// Returns false if the queue is empty.
  bool run_next(const std::stop_token& stop);

  // The rest are for any thread.
  struct Activity {
    Job job;
    JobLog log;
    std::string stage;
  };
  std::optional<Activity> activity() const;
  /// Ends the job's worker, if it has one.
  void interrupt(Id job);

 private:
  void require_room() const;
  void run(Follower& project, const Job& job, const std::stop_token& stop);
  void append_log(std::string_view bytes);
  /// `edit` is not called if the job has been cancelled meanwhile.
  void end(const Job& job, const std::function<void(Connection&, Job&)>& edit);

  Store& store_;
  const ServerSettings& settings_;
  std::list<Follower>& projects_;
  Executor& executor_;

  mutable std::mutex mutex_;
  std::optional<Activity> activity_;
  std::stop_source interruption_;
};

}  // namespace perfd
