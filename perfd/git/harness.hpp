// A commit from before perfd was adopted has no perf.toml, and borrows the harness of one that has:
//
//   const Harness own = Harness::of(repository, commit).value_or(todays);
//   const Build build = workspace.prepare(commit, own, "the base", monitor);
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "perfd/git/overlay.hpp"
#include "perfd/git/repository.hpp"
#include "perfd/model/config.hpp"

namespace perfd {

/// A commit's full hash, or nothing for the working tree.
using Revision = std::optional<std::string>;
inline const Revision working_tree;
/// `the working tree`, `1a2b3c4d5e`.
std::string revision_name(const Revision& revision);

/// A perf.toml, and the files beside it that a game needs in order to be measured.
class Harness {
 public:
  /// Each gives nothing if there is no perf.toml there.
  static std::optional<Harness> of(const Repository& repository, const Revision& revision);
  static std::optional<Harness> of_folder(const std::filesystem::path& folder);

  const Config& config() const { return config_; }
  /// The name of its revision or folder.
  const std::string& origin() const { return origin_; }
  bool belongs_to(const Revision& revision) const { return repository_ && revision == revision_; }

  /// Adds its own files at the paths that a later perf.toml lists. A commit cannot be corrected,
  /// and may be older than the list.
  void complete_from(const Config& later);

  /// They are read once, and only when they are needed. Throws if a listed one is missing.
  const Overlay& files() const;
  /// Those of the working tree's that git ignores, and that a copy of it therefore lacks.
  Overlay ignored_files() const;
  /// Its config, for a game in another folder, to which nothing may be written.
  Config config_for_other_folder() const;

 private:
  Harness(Config config, std::string origin, std::filesystem::path folder)
      : config_{std::move(config)}, origin_{std::move(origin)}, folder_{std::move(folder)} {}

  Overlay read_files() const;

  Config config_;
  std::string origin_;
  /// It is in a folder unless it has a revision.
  std::filesystem::path folder_;
  std::optional<Repository> repository_;
  Revision revision_;
  std::vector<std::string> optional_paths_;
  /// Copies share them.
  std::shared_ptr<std::optional<Overlay>> files_ = std::make_shared<std::optional<Overlay>>();
};

/// The listed paths, and the scenes' input.
std::vector<std::string> harness_paths(const Config& config);

/// Whether one game would do the same work under either. False if the files of one cannot be read.
bool play_alike(const Harness& one, const Harness& other);

/// The perf.toml of a commit, if it has one.
std::optional<Config> config_at(const Repository& repository, const std::string& commit);

}  // namespace perfd
