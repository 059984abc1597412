#pragma once

#include <cstddef>
#include <filesystem>
#include <mutex>
#include <set>
#include <stop_token>
#include <string>

#include "perfd/runner/workspace.hpp"
#include "perfd/store/store.hpp"

namespace perfd {

struct WatchOptions {
  /// A path or a URL.
  std::string repository;
  /// Empty means the repository's default branch.
  std::string branch;
  std::string suite = "default";
  /// How many of the newest commits to measure.
  std::size_t depth = 50;
  std::size_t rounds = 5;
  Seconds poll_interval{10};
};

struct WatchStatus {
  std::string project;
  std::string branch;
  /// The commit being measured, and what is being done to it; both empty when idle.
  std::string commit;
  std::string activity;
  /// Commits still to be measured, that one included.
  std::size_t waiting = 0;
  /// What keeps perfd from following the branch, if anything.
  std::string problem;
};

/// Follows a branch and measures its commits one at a time, newest first.
class Watcher {
 public:
  /// Clones the repository into `data` unless it is there. Throws if that cannot be done.
  Watcher(WatchOptions options, const std::filesystem::path& data, Store& store,
          const std::stop_token& stop);

  /// Returns when asked to stop. A commit that cannot be measured is recorded and passed over
  /// until the next start.
  void run();
  /// For any thread.
  WatchStatus status() const;

 private:
  void follow_branch();
  /// False if nothing was waiting.
  bool measure_next();
  void measure(const std::string& commit);

  template <typename Edit>
  void update_status(Edit edit) {
    const std::scoped_lock lock{status_mutex_};
    edit(status_);
  }

  WatchOptions options_;
  Store& store_;
  std::stop_token stop_;
  Repository mirror_;
  Workspace workspace_;
  std::string tip_;
  std::set<std::string> failed_;

  mutable std::mutex status_mutex_;
  WatchStatus status_;
};

}  // namespace perfd
