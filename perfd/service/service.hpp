#pragma once

#include <list>
#include <map>
#include <stop_token>
#include <string>
#include <vector>

#include "perfd/service/access.hpp"
#include "perfd/service/chore.hpp"
#include "perfd/service/dispatcher.hpp"

namespace perfd {

/// Everything that perfd does unasked, each on a thread: following each project, running jobs,
/// delivering notifications and thinning old runs. They meet only in the store.
class Service {
 public:
  /// Opens the database and the clones. The caller holds the data folder's lock.
  Service(ServerSettings settings, Executor& executor);
  ~Service() { stop(); }

  void start();
  /// Asks all work to end. A running job goes back in the queue.
  void stop() { shutdown_.request_stop(); }
  /// Call after queueing a job, or after changing what a history holds.
  void wake();
  /// Has the project fetched now. False if that is still going on after a few seconds.
  bool catch_up(const Follower& project);
  /// What is keeping any part from its work.
  std::vector<std::string> problems() const;

  const ServerSettings settings;
  Store store;
  Access access;
  std::list<Follower> projects;
  Dispatcher dispatcher;

 private:
  bool apply_retention();

  std::stop_source shutdown_;
  Chore delivering_;
  Chore dispatching_;
  Chore thinning_;
  std::map<const Follower*, Chore> following_;
};

}  // namespace perfd
