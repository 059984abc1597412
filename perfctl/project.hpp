#pragma once

#include <filesystem>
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
  std::optional<Config> find_config(const Revision& revision) const;
  /// A commit from before the game had a perf.toml uses the working tree's.
  Config config_for(const Revision& revision) const;
  /// `role` is for messages: `the base`.
  Build build(const Revision& revision, Config config, const std::string& role,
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
