// A branch's commits with their results, on one machine.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "perfd/history/points.hpp"
#include "perfd/store/branches.hpp"

namespace perfd {

struct HistoryEntry {
  Commit commit;
  Position position = 0;
  std::string failure;
  /// perfd's own newest run of the commit, or else the newest clean upload. 0 if there is none.
  Id run = 0;
  bool uploaded = false, under_load = false;
  std::string anchor;
};

struct HistoryRange {
  std::string machine;
  /// Counted back from the newest.
  std::size_t limit = 100;
  Position oldest = 0, newest = INT64_MAX;
  /// Leaves out the commits that perfd has not measured itself, so that `limit` counts results.
  bool results_only = false;
};

/// Oldest first.
std::vector<HistoryEntry> history_of(const Connection& db, const Branch& branch,
                                     const HistoryRange& range);

/// Oldest first: what perfd itself has measured of the branch, on its present machine.
std::vector<HistoryEntry> newest_results(const Connection& db, const Branch& branch,
                                         std::size_t count);

/// Those that any of the entries has played.
std::set<Case> cases_played(const Connection& db, std::span<const HistoryEntry> entries);

/// The last result at or before a place.
std::optional<HistoryEntry> result_up_to(const Connection& db, const Branch& branch,
                                         Position place);

/// A line for each wanted case that has the metric, with a place for each entry.
std::map<Case, Line> lines_of(const Connection& db, std::span<const HistoryEntry> entries,
                              const std::string& metric, const CaseFilter& wanted);

void add_points(Connection& db, Id run, const Points& points);
Points stored_points(const Connection& db, Id run);
std::vector<std::string> metrics_of(const Connection& db, Id run);

/// The most recently used first.
std::vector<std::string> list_machines(const Connection& db);
/// Those of them that have run a commit of the branch: in its class, or for an upload.
std::vector<std::string> machines_of(const Connection& db, const Branch& branch);
/// By the commit, the newest run that would be in the branch's history if it had not been excluded.
std::map<std::string, Id> excluded_runs(const Connection& db, const Branch& branch,
                                        const std::string& machine);
/// perfd's newest run of the commit that has not been excluded.
std::optional<Id> measured_run(const Connection& db, const std::string& commit,
                               const std::string& suite, const std::string& machine);
/// Whether there is such a run from any machine of the branch's class.
bool is_measured(const Connection& db, const std::string& commit, const Branch& branch);

}  // namespace perfd
