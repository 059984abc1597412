#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "perfd/history/points.hpp"
#include "perfd/store/list_filter.hpp"
#include "perfd/store/store.hpp"

namespace perfd {

/// A run that perfd `compared` is one side of a comparison, and stays out of the history.
enum class RunSource { measured, uploaded, compared };
constexpr auto spellings_of(RunSource) {
  return std::array{"measured", "uploaded", "compared"};
}

/// The slow part of storing a run, which needs no lock.
struct PreparedRun {
  /// Throws unless `run_file` is one. `origin` names it in the error.
  PreparedRun(std::string_view run_file, std::string_view origin);

  /// Without its cases.
  Run run;
  Points points;
  std::string digest, packed, summary;
};

struct RunOrigin {
  RunSource source = RunSource::uploaded;
  /// Empty means the name in the run.
  std::string project;
  /// The commit that it took turns with.
  std::string anchor;
  bool under_load = false;
};

struct RunListing {
  Id id = 0;
  std::string project, suite, label, commit, machine, machine_class, measured_at, anchor;
  RunSource source = RunSource::measured;
  bool dirty = false, under_load = false, excluded = false, thinned = false;
  /// Its commit was on a followed branch, and is on none now.
  bool orphaned = false;
};

struct RunFilter {
  /// By default, any but `compared`.
  std::optional<RunSource> source;
  bool only_excluded = false;
};

/// The same file again gives the same id.
Id add_run(Connection& db, const PreparedRun& prepared, const RunOrigin& origin);
/// Newest first.
std::vector<RunListing> list_runs(const Connection& db, const ListFilter& list,
                                  const RunFilter& filter = {});
std::optional<RunListing> find_run(const Connection& db, Id id);
/// Once the frames are gone, it is the thinned form.
std::optional<std::string> run_file(const Connection& db, Id id);
/// The text of `summary_json`.
std::optional<std::string> run_summary(const Connection& db, Id id);
/// An excluded run is kept, but has no place in the history.
void set_excluded(Connection& db, Id id, bool excluded);

/// The oldest few that have frames, beyond each project's newest `keep`. An alert's are spared.
std::vector<Id> runs_to_thin(const Connection& db, std::size_t keep);
void thin_run(Connection& db, Id id);

/// For the runs of an older database.
void summarize_older_runs(Connection& db);

}  // namespace perfd
