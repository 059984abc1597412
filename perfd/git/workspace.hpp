#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "perfd/git/harness.hpp"
#include "perfd/model/build.hpp"
#include "perfd/support/monitor.hpp"

namespace perfd {

/// Builds a repository's commits in checkouts of our own. A commit that is still there is not built
/// again, unless the toolchain has changed. Once `capacity` checkouts exist, the one unused for
/// longest is moved to the next commit. Several processes may share a folder.
class Workspace {
 public:
  Workspace(Repository source, const std::filesystem::path& folder, std::size_t capacity);

  /// The working tree is built in a copy, so the user's own files and build are never touched.
  /// A harness that is not the revision's own is laid over it. `name` is for messages.
  Build prepare(const Revision& revision, const Harness& harness, std::string name,
                const Monitor& monitor);

 private:
  struct Slot;

  Slot claim(const std::string& contents, bool for_working_tree) const;

  Repository source_;
  std::filesystem::path folder_;
  std::size_t capacity_;
  /// By contents, the checkouts that we hold, so that a commit on both sides is built once.
  std::map<std::string, std::pair<std::filesystem::path, std::weak_ptr<const void>>> held_;
};

/// Runs the `build` command, if there is one, in the build's folder.
void run_build(const Build& build, const Monitor& monitor);

}  // namespace perfd
