#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "perfd/core/commit.hpp"
#include "perfd/core/run.hpp"

namespace SQLite {
class Database;
}

namespace perfd {

using RunId = std::int64_t;

enum class RunSource { measured, uploaded };

struct RunListing {
  RunId id = 0;
  std::string project, suite, label, commit;
  bool dirty = false;
  std::string machine, measured_at;
  RunSource source = RunSource::measured;
};

/// One metric along the branch, on one machine.
struct History {
  struct Entry {
    Commit commit;
    /// perfd's own run of the commit, or else the newest clean upload.
    std::optional<RunId> run;
    std::string failure;
  };
  struct Line {
    Case subject;
    /// One for each entry.
    std::vector<std::optional<double>> values;
  };

  std::string machine;
  /// Oldest first.
  std::vector<Entry> entries;
  std::vector<Line> lines;
  /// What else could have been asked for.
  std::vector<std::string> machines, metrics;
};

struct HistoryQuery {
  std::string metric;
  /// Empty means the one that perfd last measured on.
  std::string machine;
  std::size_t limit = 0;
};

/// Everything that perfd remembers. Safe to share among threads; a call that returns is on disk.
class Store {
 public:
  explicit Store(const std::filesystem::path& file);
  ~Store();

  /// `run` is what `run_file` says. The same file again gives the same id.
  RunId add_run(const Run& run, std::string_view run_file, RunSource source);
  std::optional<std::string> run_file(RunId id) const;
  /// Newest first.
  std::vector<RunListing> runs(std::size_t limit) const;

  /// `commits` are all of the branch's, newest first.
  void set_branch(std::span<const Commit> commits);
  /// Those of the branch's newest `depth` commits that perfd has not measured, newest first.
  std::vector<std::string> unmeasured_commits(std::size_t depth) const;
  void record_failure(const std::string& commit, const std::string& why);

  History history(const HistoryQuery& query) const;

 private:
  mutable std::mutex mutex_;
  std::unique_ptr<SQLite::Database> database_;
};

}  // namespace perfd
