#pragma once

#include <atomic>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "perfd/service/settings.hpp"
#include "perfd/service/watch/commit_index.hpp"
#include "perfd/service/watch/config_cache.hpp"
#include "perfd/service/watch/lender.hpp"
#include "perfd/store/branches.hpp"

namespace perfd {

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
  bool outranks(const std::string& one, const std::string& other) const {
    return rank_of(one) < rank_of(other);
  }
  ConfigCache& configs() { return configs_; }
  /// What a commit is measured by: its own perf.toml, or else the lender's.
  SharedConfig config_of(const std::string& commit);
  /// Both are as of the last fetch.
  Lender lender() const;
  Tags tags() const;
  /// Made when it is first asked for, and again once a branch or a tag has moved.
  std::shared_ptr<const CommitIndex> commits();
  /// A branch's oldest measured commit, as of the last reconciliation. Empty before that.
  std::string first_result(Id branch) const;
  void set_first_result(Id branch, std::string commit);

  /// Fetches, and records what moved.
  void follow();

  /// Until it has, the stored branches may have commits that were replaced while perfd was down.
  std::atomic<bool> has_tried_to_follow = false;
  /// How often something that a standing depends on may have changed, and how many of those times
  /// have been reconciled.
  std::atomic<unsigned> changes = 1, changes_reviewed = 0;
  /// When the next job's wait ends, which is a change too. 0 if none is waiting.
  std::atomic<Timestamp> next_retry = 0;

 private:
  std::string default_name() const;
  /// Takes note of the clone's branches and tags. Returns the commit of each followed branch, by
  /// its name.
  std::map<std::string, std::string> read_refs();
  void find_lender(const std::map<std::string, std::string>& tips);
  /// Among those that one pattern matches, the repository's default branch comes first.
  std::pair<std::size_t, bool> rank_of(const std::string& branch) const;

  ProjectSettings settings_;
  Store& store_;
  Repository clone_;
  std::string default_branch_;
  ConfigCache configs_{clone_};
  mutable std::mutex mutex_;
  Tags tags_;
  Lender lender_;
  /// The commits that it was chosen among.
  std::vector<std::string> possible_lenders_;
  std::map<Id, std::string> first_results_;
  std::optional<std::map<std::string, std::string>> recorded_tips_;
  /// Held while the index is made, which takes too long for `mutex_`.
  std::mutex index_mutex_;
  /// The commit of every branch, followed or not, by its name.
  std::map<std::string, std::string> all_tips_;
  std::shared_ptr<const CommitIndex> index_;
};

}  // namespace perfd
