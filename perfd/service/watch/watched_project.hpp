#pragma once

#include <atomic>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "perfd/service/settings.hpp"
#include "perfd/service/watch/config_cache.hpp"
#include "perfd/store/branches.hpp"

namespace perfd {

/// Their names, by the commit.
using Tags = std::map<std::string, std::vector<std::string>>;

/// A project: its clone, and the following of its branches.
class WatchedProject {
 public:
  /// Clones the repository unless it is there. Throws if that cannot be done.
  WatchedProject(ProjectSettings settings, const std::filesystem::path& data, Store& store,
                 const std::stop_token& stop);

  /// With the name, the branches and the folder filled in.
  const ProjectSettings& settings() const { return settings_; }
  const Repository& clone() const { return clone_; }
  /// The stored ones that are not deleted, in the order of the settings, by name and then by class.
  std::vector<Branch> branches(const Connection& db,
                               const std::optional<std::string>& only_class = {}) const;
  bool has_class(const std::string& machine_class) const;

  /// Whether `one` comes before `other` in the settings. One that is not followed comes last.
  bool outranks(const std::string& one, const std::string& other) const;
  ConfigCache& configs() { return configs_; }
  /// As of the last fetch.
  Tags tags() const;

  /// Fetches, records what moved, and queues what is to be measured.
  void follow();
  /// Among the first parents from `base` to `head`: `commit`, or the merge that brought it in.
  std::string landing_of(const std::string& commit, const std::string& base,
                         const std::string& head) const;

  /// Until it has, the queue may hold commits that were replaced while perfd was down.
  std::atomic<bool> has_tried_to_follow = false;
  /// How often the history may have gained something to investigate, and how many of those times
  /// have been looked into.
  std::atomic<unsigned> changes = 1, changes_reviewed = 0;

 private:
  std::string default_name() const;
  void read_tags();
  void queue_measurements(Connection& db) const;

  ProjectSettings settings_;
  Store& store_;
  Repository clone_;
  ConfigCache configs_{clone_};
  mutable std::mutex tags_mutex_;
  Tags tags_;
  std::optional<std::map<std::string, std::string>> recorded_tips_;
};

}  // namespace perfd
