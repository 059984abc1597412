#include "perfd/store/runs.hpp"

#include <functional>
#include <future>

#include "perfd/formats/run_file.hpp"
#include "perfd/formats/summary_file.hpp"
#include "perfd/store/blob.hpp"
#include "perfd/store/connection.hpp"
#include "perfd/store/history.hpp"
#include "perfd/store/list_query.hpp"
#include "perfd/store/packing.hpp"

namespace perfd {
namespace {

const std::string select_runs = R"sql(
    SELECT id, project, suite, label, commit_hash, machine, measured_at, anchor, source, dirty,
           under_load, excluded, thinned, class,
           EXISTS (SELECT 1 FROM commits WHERE hash = commit_hash) AND
           NOT EXISTS (SELECT 1 FROM live_commits WHERE hash = commit_hash)
    FROM runs )sql";

void add_summary(Connection& db, Id id, const PreparedRun& prepared, RunSource source) {
  db.execute("INSERT INTO summaries VALUES (?, ?)", id, Bytes{prepared.summary});
  if (source == RunSource::compared || prepared.run.dirty || prepared.run.commit.empty()) return;
  add_points(db, id, prepared.points);
  db.execute("REPLACE INTO machines VALUES (?, ?)", describe_machine(prepared.run), id);
}

}  // namespace

void read_row(Rows& rows, RunListing& run) {
  rows >> run.id >> run.project >> run.suite >> run.label >> run.commit >> run.machine >>
      run.measured_at >> run.anchor >> run.source >> run.dirty >> run.under_load >> run.excluded >>
      run.thinned >> run.machine_class >> run.orphaned;
}

PreparedRun::PreparedRun(std::string_view run_file, std::string_view origin) {
  // A large file is worth a second core.
  const auto launch = run_file.size() >> 20U > 0 ? std::launch::async : std::launch::deferred;
  auto hashing = std::async(launch, sha256_hex, run_file);
  const RunView file{run_file, origin};
  if (file.thinned() != nullptr) throw Error{"{} is a thinned run, with no frames", origin};
  auto packing = std::async(launch, pack_run, std::cref(file));

  run = file.header();
  Compressor text;
  write_summary(file, std::bind_front(add_reading, std::ref(points)),
                std::bind_front(&Compressor::add, &text));
  summary.reserve(text.finish());
  text.move_to(summary);
  digest = hashing.get();
  packed = packing.get();
}

Id add_run(Connection& db, const PreparedRun& prepared, const RunOrigin& origin) {
  if (const auto known = db.first<Id>("SELECT id FROM runs WHERE digest = ?", prepared.digest)) {
    return *known;
  }
  const Run& run = prepared.run;
  const Id id =
      db.insert(R"sql(
    INSERT INTO runs (digest, project, suite, label, commit_hash, dirty, machine, measured_at,
                      source, anchor, under_load, class)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?))sql",
                prepared.digest, origin.project.empty() ? run.project : origin.project, run.suite,
                run.label, run.commit, run.dirty, describe_machine(run), run.measured_at,
                origin.source, origin.anchor, origin.under_load, run.machine.machine_class);
  db.execute("INSERT INTO run_files VALUES (?, zeroblob(?), 1)", id, prepared.packed.size());
  db.fill_blob("run_files", "content", id, prepared.packed);
  add_summary(db, id, prepared, origin.source);
  return id;
}

std::vector<RunListing> list_runs(const Connection& db, const ListFilter& list,
                                  const RunFilter& filter) {
  ListQuery query{select_runs, "commit_hash {0}", "label"};
  if (filter.source) query.conditions.emplace_back("source = ?7");
  // They would swamp any other list, but a culprit often has no other runs.
  if (!filter.source && list.commit.empty()) query.conditions.emplace_back("source != 'compared'");
  if (filter.only_excluded) query.conditions.emplace_back("excluded");
  return query.rows<RunListing>(db, list, spelling_or_any(filter.source));
}

std::optional<RunListing> find_run(const Connection& db, Id id) {
  return db.first<RunListing>(select_runs + "WHERE id = ?", id);
}

std::optional<std::string> run_file(const Connection& db, Id id) {
  if (Rows rows = db.query("SELECT content, packed FROM run_files WHERE run_id = ?", id);
      rows.next()) {
    std::string content;
    bool packed = false;
    rows >> content >> packed;
    return packed ? unpack_run(content) : decompress(content);
  }
  const std::optional<std::string> summary = run_summary(db, id);
  if (!summary) return std::nullopt;
  return thinned_run_file(*summary);
}

std::optional<std::string> run_summary(const Connection& db, Id id) {
  const auto content = db.first<std::string>("SELECT content FROM summaries WHERE run_id = ?", id);
  if (!content) return std::nullopt;
  return decompress(*content);
}

void set_excluded(Connection& db, Id id, bool excluded) {
  db.execute("UPDATE runs SET excluded = ? WHERE id = ?", excluded, id);
}

std::vector<Id> runs_to_thin(const Connection& db, std::size_t keep) {
  return db.all<Id>(R"sql(
    SELECT id FROM (
      SELECT id, row_number() OVER (PARTITION BY project ORDER BY id DESC) AS age
      FROM runs INDEXED BY runs_with_frames
      WHERE NOT thinned AND id NOT IN (
        SELECT base_run FROM alerts JOIN comparisons ON comparisons.id = comparison_id UNION ALL
        SELECT head_run FROM alerts JOIN comparisons ON comparisons.id = comparison_id))
    WHERE age > ? ORDER BY id LIMIT 100)sql",
                    keep);
}

void thin_run(Connection& db, Id id) {
  db.execute("DELETE FROM run_files WHERE run_id = ?", id);
  db.execute("UPDATE runs SET thinned = 1 WHERE id = ?", id);
}

void summarize_older_runs(Connection& db) {
  for (const Id id : db.all<Id>(
           "SELECT id FROM runs WHERE NOT thinned AND id NOT IN (SELECT run_id FROM summaries)")) {
    const PreparedRun prepared{run_file(db, id).value(), fmt::format("run {}", id)};
    add_summary(db, id, prepared, find_run(db, id)->source);
  }
}

}  // namespace perfd
