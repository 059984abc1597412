#pragma once

#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "perfd/service/jobs/job_spec.hpp"
#include "perfd/service/watch/watched_project.hpp"
#include "perfd/store/job_logs.hpp"
#include "perfd/store/jobs.hpp"

namespace perfd {

enum class ExecutorKind { local, nomad };

/// Sees a job from the queue to its end, wherever an executor runs it. A job's whole outcome is one
/// transaction, so one that is cut short has left nothing behind, and simply runs again. Safe to
/// share among threads.
class Dispatcher {
 public:
  Dispatcher(Store& store, const ServerSettings& settings, std::list<WatchedProject>& projects)
      : store_{store}, settings_{settings}, projects_{projects} {}

  /// Reconciles a project, or those of one executor, if anything has changed.
  void review_changes(WatchedProject& project);
  void review_changes(ExecutorKind executor);
  /// Whether a queued job may start. One whose project or class has left the settings is skipped.
  /// Throws DiskFull.
  bool is_ready(const Job& job);

  struct Assignment {
    Job job;
    JobSpec spec;
  };
  /// Gives the job to `worker`, and takes it from any other. Nothing if it has ended.
  std::optional<Assignment> start(Id id, const std::string& worker);

  // Each of these four leaves a job alone that is no longer as `job` shows it: it may have been
  // cancelled, or given to another worker.
  void finish(const Job& job, const JobResult& result);
  /// Its worker died, through no known fault of the commit's. It runs again, a few times.
  void lose(const Job& job, const std::string& why);
  /// This does not count against it.
  void requeue(const Job& job, const std::string& why = {});
  /// Only keeps its log.
  void release(const Job& job);

  struct Activity {
    Job job;
    LogTail log;
    std::string stage;
  };
  /// The running jobs, oldest first, without their logs.
  std::vector<Activity> activities() const;
  std::optional<LogTail> live_log(Id job) const;
  void append_log(const Job& job, std::string_view bytes);
  void replace_log(const Job& job, LogTail log);
  void set_stage(const Job& job, std::string stage);
  /// Drops its live log.
  void forget(Id job);

 private:
  WatchedProject* project_of(const Job& job) const;
  void end(const Job& job, const std::function<void(Connection&, Job&)>& edit);
  /// The caller holds the lock.
  Activity& activity_of(const Job& job);

  Store& store_;
  const ServerSettings& settings_;
  std::list<WatchedProject>& projects_;

  std::mutex review_mutex_;
  mutable std::mutex mutex_;
  std::map<Id, Activity> activities_;
};

}  // namespace perfd
