#pragma once

#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>

#include "perfd/git/workspace.hpp"

namespace perfd::cli {

/// The game's repository around the current directory, and our checkouts of it.
class Project {
 public:
  Project();

  const Repository& repository() const { return repository_; }
  /// An empty argument means the working tree.
  Revision resolve(const std::string& argument) const;
  std::optional<Harness> find_harness(const Revision& revision) const;
  /// That of the first of these that has a perf.toml. Throws if none has.
  Harness first_harness(std::initializer_list<Revision> revisions) const;
  /// `role` is for messages: `the base`.
  Build build(const Revision& revision, const Harness& harness, const std::string& role,
              const Monitor& monitor);

 private:
  Repository repository_;
  Workspace workspace_;
};

/// The current directory if it has a perf.toml; otherwise the root of its repository, if any.
std::filesystem::path config_folder();

/// Where checkouts and unsaved results of the game in `root` go: under PERFD_CACHE, or the user's
/// cache folder.
std::filesystem::path cache_folder(const std::filesystem::path& root);

/// A game to be run where it stands.
Build build_in_place(const std::filesystem::path& folder, Config config, std::string name);

}  // namespace perfd::cli
