#pragma once

#include <list>
#include <map>
#include <stop_token>
#include <string>
#include <vector>

#include "perfd/service/access.hpp"
#include "perfd/service/jobs/local_executor.hpp"
#include "perfd/service/lab/nomad_executor.hpp"
#include "perfd/service/notify/delivery.hpp"
#include "perfd/service/periodic_task.hpp"

namespace perfd {

/// Everything that perfd does unasked, each on a thread: following each project, running jobs here
/// and in the lab, delivering notifications and thinning old runs. They meet only in the store.
class Service {
  /// First, because the parts below are given its token.
  std::stop_source shutdown_;

 public:
  /// Opens the database and the clones. The caller holds the data folder's lock.
  explicit Service(ServerSettings settings);
  ~Service() { stop(); }

  void start();
  /// Asks all work to end. A job that is running here goes back in the queue.
  void stop() { shutdown_.request_stop(); }
  /// Call after queueing a job, or after changing what a history holds.
  void wake();
  /// Has the project fetched now. False if that is still going on after a few seconds.
  bool catch_up(const WatchedProject& project);
  /// What is keeping any part from its work.
  std::vector<std::string> problems() const;

  const ServerSettings settings;
  Store store;
  Access access;
  std::list<WatchedProject> projects;
  Dispatcher dispatcher;
  LocalExecutor here;
  NomadExecutor lab;

 private:
  bool follow(WatchedProject& project);
  void wake_executors();
  bool apply_retention();

  Delivery delivering_;
  PeriodicTask running_here_;
  PeriodicTask running_in_lab_;
  PeriodicTask thinning_;
  std::map<const WatchedProject*, PeriodicTask> following_;
};

}  // namespace perfd
