#include "perfd/store/history.hpp"

#include <algorithm>

#include "perfd/history/branch_record.hpp"
#include "perfd/store/connection.hpp"
#include "perfd/store/point_tiles.hpp"

namespace perfd {
namespace {

Id id_of_case(Connection& db, const Case& subject) {
  const auto [width, height] = subject.size;
  const int entities = subject.entities.value_or(-1);
  const auto known =
      db.first<Id>("SELECT id FROM cases WHERE (scene, width, height, entities) = (?, ?, ?, ?)",
                   subject.scene, width, height, entities);
  return known ? *known
               : db.insert("INSERT INTO cases VALUES (NULL, ?, ?, ?, ?)", subject.scene, width,
                           height, entities);
}

Case case_with_id(const Connection& db, Id id) {
  Rows rows = db.query("SELECT scene, width, height, entities FROM cases WHERE id = ?", id);
  rows.next();
  Case subject;
  int entities = 0;
  rows >> subject.scene >> subject.size.width >> subject.size.height >> entities;
  if (entities >= 0) subject.entities = entities;
  return subject;
}

}  // namespace

void read_row(Rows& rows, HistoryEntry& entry) {
  Commit& commit = entry.commit;
  rows >> commit.hash >> commit.author >> commit.committed_at >> commit.subject >> entry.position >>
      entry.failure >> entry.run >> entry.uploaded >> entry.under_load >> entry.anchor;
}

// A table that this comes to read must also be named in history_cache.cpp.
std::vector<HistoryEntry> history_of(const Connection& db, const Branch& branch,
                                     const HistoryRange& range) {
  std::vector<HistoryEntry> entries =
      db.all<HistoryEntry>(R"sql(
    SELECT hash, author, committed_at, subject, position,
           (SELECT why FROM failures WHERE failures.hash = commits.hash AND failures.class = ?8),
           runs.id, source = 'uploaded', under_load, anchor
    FROM branch_commits JOIN commits USING (hash)
    LEFT JOIN runs ON runs.id = (
      SELECT coalesce(max(id) FILTER (WHERE source = 'measured'), max(id))
      FROM runs INDEXED BY runs_by_commit
      WHERE commit_hash = hash AND machine = ?1 AND suite IN (?2, '')
        AND source != 'compared' AND NOT dirty AND NOT excluded)
    WHERE branch_id = ?3 AND position BETWEEN ?4 AND ?5 AND (NOT ?6 OR source = 'measured')
    ORDER BY position DESC LIMIT ?7)sql",
                           range.machine, branch.suite, branch.id, range.oldest, range.newest,
                           range.results_only, range.limit, branch.machine_class);
  std::ranges::reverse(entries);
  return entries;
}

std::vector<HistoryEntry> newest_results(const Connection& db, const Branch& branch,
                                         std::size_t count) {
  return history_of(db, branch, {.machine = branch.machine, .limit = count, .results_only = true});
}

std::set<Case> cases_played(const Connection& db, std::span<const HistoryEntry> entries) {
  std::set<Case> cases;
  lines_of(db, entries, usual_metric, [&](const Case& subject) {
    cases.insert(subject);
    return false;
  });
  return cases;
}

std::optional<HistoryEntry> result_up_to(const Connection& db, const Branch& branch,
                                         Position place) {
  const auto found = history_of(
      db, branch, {.machine = branch.machine, .limit = 1, .newest = place, .results_only = true});
  return found.empty() ? std::nullopt : std::optional{found.front()};
}

std::map<Case, Line> lines_of(const Connection& db, std::span<const HistoryEntry> entries,
                              const std::string& metric, const CaseFilter& wanted) {
  std::map<Case, Line> lines;
  // By the id, which is small. Null for a case that is not wanted.
  std::vector<std::optional<Line*>> line_of_case;
  const auto has_line = [&](Id case_id) {
    if (std::ssize(line_of_case) <= case_id) line_of_case.resize(case_id + 1);
    std::optional<Line*>& line = line_of_case[case_id];
    if (!line) {
      const Case subject = case_with_id(db, case_id);
      line = wanted(subject) ? &(lines[subject] = Line(entries.size())) : nullptr;
    }
    return *line != nullptr;
  };
  PointReader reader{db, metric, entries.size(), has_line};
  for (std::size_t index = 0; index < entries.size(); ++index) {
    if (entries[index].run == 0) continue;
    for (const PointRecord& record : reader.read(entries[index].run))
      (**line_of_case[record.case_id])[index] = record.point();
  }
  return lines;
}

void add_points(Connection& db, Id run, const Points& points) {
  std::map<Case, Id> case_ids;
  for (const auto& [metric, by_case] : points) {
    std::string records;
    for (const auto& [subject, point] : by_case) {
      Id& case_id = case_ids[subject];
      if (case_id == 0) case_id = id_of_case(db, subject);
      const PointRecord record = PointRecord::of(case_id, point);
      records.append(reinterpret_cast<const char*>(&record), sizeof record);
    }
    db.execute("INSERT INTO points VALUES (?, ?, ?)", run, metric, Bytes{records});
  }
}

Points stored_points(const Connection& db, Id run) {
  Points points;
  for (const std::string& metric : metrics_of(db, run)) {
    for (const PointRecord& record : point_records(db, run, metric))
      points[metric][case_with_id(db, record.case_id)] = record.point();
  }
  return points;
}

std::vector<std::string> metrics_of(const Connection& db, Id run) {
  return db.all<std::string>("SELECT metric FROM points WHERE run_id = ? ORDER BY metric", run);
}

std::vector<std::string> list_machines(const Connection& db) {
  return db.all<std::string>("SELECT name FROM machines ORDER BY newest_run DESC");
}

std::vector<std::string> machines_of(const Connection& db, const Branch& branch) {
  // From the newest run back, so that a machine in use is found at once.
  return db.all<std::string>(R"sql(
    SELECT name FROM machines WHERE (
      SELECT id FROM runs NOT INDEXED
      WHERE machine = name AND suite IN (?1, '') AND NOT dirty
        AND (source = 'uploaded' OR (source = 'measured' AND class = ?2))
        AND EXISTS (SELECT 1 FROM branch_commits WHERE hash = commit_hash AND branch_id = ?3)
      ORDER BY id DESC LIMIT 1)
    ORDER BY newest_run DESC)sql",
                             branch.suite, branch.machine_class, branch.id);
}

std::map<std::string, Id> excluded_runs(const Connection& db, const Branch& branch,
                                        const std::string& machine) {
  std::map<std::string, Id> runs;
  Rows rows = db.query(R"sql(
    SELECT commit_hash, id FROM runs
    WHERE excluded AND machine = ? AND suite IN (?, '') AND source != 'compared' AND NOT dirty
    ORDER BY id)sql",
                       machine, branch.suite);
  for (std::string commit; rows.next();) {
    rows >> commit;
    rows >> runs[commit];
  }
  return runs;
}

std::optional<Id> measured_run(const Connection& db, const std::string& commit,
                               const std::string& suite, const std::string& machine) {
  return db.first<Id>(R"sql(
    SELECT id FROM runs INDEXED BY runs_by_commit
    WHERE commit_hash = ?1 AND suite = ?2 AND machine = ?3
      AND source = 'measured' AND NOT excluded
    ORDER BY id DESC)sql",
                      commit, suite, machine);
}

bool is_measured(const Connection& db, const std::string& commit, const Branch& branch) {
  return db
      .query(R"sql(
    SELECT 1 FROM runs INDEXED BY runs_by_commit
    WHERE commit_hash = ? AND suite = ? AND class = ? AND source = 'measured' AND NOT excluded)sql",
             commit, branch.suite, branch.machine_class)
      .next();
}

}  // namespace perfd
