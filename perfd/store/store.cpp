#include "perfd/store/store.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <SQLiteCpp/VariadicBind.h>

#include "perfd/core/error.hpp"
#include "perfd/core/summary.hpp"
#include "perfd/core/text.hpp"
#include "perfd/store/blob.hpp"
#include "perfd/store/migrations.hpp"

namespace perfd {
namespace {

using SQLite::Statement;

constexpr int busy_timeout_ms = 5000;

template <typename... Values>
void execute(Statement& statement, const Values&... values) {
  statement.reset();
  SQLite::bind(statement, values...);
  statement.exec();
}

void add_points(SQLite::Database& database, RunId run, const Summary& summary) {
  Statement add_series{database,
                       "INSERT OR IGNORE INTO series (metric, scene, width, height, entities) "
                       "VALUES (?, ?, ?, ?, ?)"};
  // A plain scene and a ladder may share a name, but never a metric.
  Statement add_point{database,
                      "INSERT INTO points SELECT id, ?6, ?7 FROM series "
                      "WHERE (metric, scene, width, height, entities) = (?1, ?2, ?3, ?4, ?5)"};
  const auto add = [&](const Case& subject, const Metrics& metrics) {
    const auto [width, height] = subject.size;
    const int entities = subject.entities.value_or(-1);
    for (const auto& [metric, value] : metrics) {
      execute(add_series, metric, subject.scene, width, height, entities);
      execute(add_point, metric, subject.scene, width, height, entities, run, value);
    }
  };
  for (const CaseSummary& entry : summary.cases) add(entry.subject, entry.metrics);
  for (const LadderSummary& entry : summary.ladders) add(entry.subject, entry.metrics);
}

}  // namespace

Store::Store(const std::filesystem::path& file) {
  try {
    database_ = std::make_unique<SQLite::Database>(
        file.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE, busy_timeout_ms);
    migrate(*database_);
    database_->exec(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = 1");
  } catch (const SQLite::Exception& error) {
    throw Error{"cannot open {}: {}", file.string(), error.what()};
  }
}

Store::~Store() = default;

RunId Store::add_run(const Run& run, std::string_view run_file, RunSource source) {
  const Summary summary = summarize(run);
  const std::string digest = sha256_hex(run_file);
  const std::string content = compress(run_file);

  const std::scoped_lock lock{mutex_};
  SQLite::Transaction transaction{*database_, SQLite::TransactionBehavior::IMMEDIATE};
  Statement known{*database_, "SELECT id FROM runs WHERE digest = ?"};
  known.bind(1, digest);
  if (known.executeStep()) return known.getColumn(0).getInt64();

  Statement add{*database_,
                "INSERT INTO runs (digest, project, suite, label, commit_hash, dirty, machine, "
                "measured_at, uploaded) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"};
  execute(add, digest, run.project, run.suite, run.label, run.commit, run.dirty,
          describe_machine(run), run.measured_at, source == RunSource::uploaded);
  const RunId id = database_->getLastInsertRowid();

  Statement add_file{*database_, "INSERT INTO run_files VALUES (?, ?)"};
  add_file.bind(1, id);
  add_file.bindNoCopy(2, content.data(), static_cast<int>(content.size()));
  add_file.exec();
  add_points(*database_, id, summary);
  if (source == RunSource::measured) {
    Statement forgive{*database_, "UPDATE commits SET failure = NULL WHERE hash = ?"};
    execute(forgive, run.commit);
  }
  transaction.commit();
  return id;
}

std::optional<std::string> Store::run_file(RunId id) const {
  const std::scoped_lock lock{mutex_};
  Statement select{*database_, "SELECT content FROM run_files WHERE run_id = ?"};
  select.bind(1, id);
  if (!select.executeStep()) return std::nullopt;
  return decompress(select.getColumn(0).getString());
}

std::vector<RunListing> Store::runs(std::size_t limit) const {
  const std::scoped_lock lock{mutex_};
  Statement select{*database_,
                   "SELECT id, project, suite, label, commit_hash, dirty, machine, measured_at, "
                   "uploaded FROM runs ORDER BY id DESC LIMIT ?"};
  select.bind(1, static_cast<std::int64_t>(limit));
  std::vector<RunListing> listings;
  while (select.executeStep()) {
    const auto text = [&](int column) { return select.getColumn(column).getString(); };
    listings.push_back(
        {select.getColumn(0).getInt64(), text(1), text(2), text(3), text(4),
         select.getColumn(5).getInt() != 0, text(6), text(7),
         select.getColumn(8).getInt() != 0 ? RunSource::uploaded : RunSource::measured});
  }
  return listings;
}

void Store::set_branch(std::span<const Commit> commits) {
  const std::scoped_lock lock{mutex_};
  SQLite::Transaction transaction{*database_, SQLite::TransactionBehavior::IMMEDIATE};
  database_->exec("UPDATE commits SET position = NULL");
  Statement place{*database_,
                  "INSERT INTO commits (hash, position, author, committed_at, subject) "
                  "VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE SET position = ?2"};
  auto position = static_cast<std::int64_t>(commits.size());
  for (const Commit& commit : commits) {
    execute(place, commit.hash, position--, commit.author, commit.committed_at, commit.subject);
  }
  transaction.commit();
}

std::vector<std::string> Store::unmeasured_commits(std::size_t depth) const {
  const std::scoped_lock lock{mutex_};
  Statement select{*database_, R"sql(
    SELECT hash
    FROM (SELECT * FROM commits WHERE position NOTNULL ORDER BY position DESC LIMIT ?)
    WHERE NOT EXISTS (SELECT 1 FROM runs WHERE commit_hash = hash AND NOT uploaded)
    ORDER BY position DESC)sql"};
  select.bind(1, static_cast<std::int64_t>(depth));
  std::vector<std::string> hashes;
  while (select.executeStep()) hashes.push_back(select.getColumn(0).getString());
  return hashes;
}

void Store::record_failure(const std::string& commit, const std::string& why) {
  const std::scoped_lock lock{mutex_};
  Statement update{*database_, "UPDATE commits SET failure = ? WHERE hash = ?"};
  execute(update, why, commit);
}

}  // namespace perfd
