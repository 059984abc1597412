#include "perfd/store/migrations.hpp"

#include <array>

#include <SQLiteCpp/SQLiteCpp.h>

#include "perfd/core/error.hpp"

namespace perfd {
namespace {

/// "perf" in ASCII.
constexpr int application_id = 0x70657266;

/// `user_version` counts how many have run. Append to this list; never edit a released entry.
constexpr std::array migrations{R"sql(
-- The commits that perfd has seen on the branch that it follows.
CREATE TABLE commits (
  hash TEXT PRIMARY KEY,
  position INTEGER,  -- higher is newer; NULL once a force-push has taken it off the branch
  author TEXT NOT NULL,
  committed_at INTEGER NOT NULL,
  subject TEXT NOT NULL,
  failure TEXT       -- why it could not be measured, with the end of its log
) STRICT;
CREATE INDEX commits_by_position ON commits (position);

CREATE TABLE runs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  digest TEXT NOT NULL UNIQUE,  -- SHA-256 of the run file, so that a retried upload is stored once
  project TEXT NOT NULL,
  suite TEXT NOT NULL,
  label TEXT NOT NULL,
  commit_hash TEXT NOT NULL,    -- empty outside git; need not be among `commits`
  dirty INTEGER NOT NULL,
  machine TEXT NOT NULL,        -- CPU, cores and renderer: runs that differ here never share a chart
  measured_at TEXT NOT NULL,
  uploaded INTEGER NOT NULL     -- 0 if perfd measured it
) STRICT;
CREATE INDEX runs_by_commit ON runs (commit_hash);

-- Every frame: the run file as it came, compressed with zstd.
CREATE TABLE run_files (
  run_id INTEGER PRIMARY KEY REFERENCES runs,
  content BLOB NOT NULL
) STRICT;

-- One metric of one case, or of one ladder. `points` holds its value in each run, so that a
-- history opens no run file.
CREATE TABLE series (
  id INTEGER PRIMARY KEY,
  metric TEXT NOT NULL,
  scene TEXT NOT NULL,
  width INTEGER NOT NULL,
  height INTEGER NOT NULL,
  entities INTEGER NOT NULL,  -- -1 for none, since UNIQUE would take two NULLs to differ
  UNIQUE (metric, scene, width, height, entities)
) STRICT;

CREATE TABLE points (
  series_id INTEGER NOT NULL REFERENCES series,
  run_id INTEGER NOT NULL REFERENCES runs,
  value REAL NOT NULL,
  PRIMARY KEY (series_id, run_id)
) STRICT, WITHOUT ROWID;
)sql"};

}  // namespace

void migrate(SQLite::Database& database) {
  SQLite::Transaction transaction{database, SQLite::TransactionBehavior::IMMEDIATE};
  const bool is_empty = database.execAndGet("SELECT count(*) FROM sqlite_schema").getInt() == 0;
  if (!is_empty && database.execAndGet("PRAGMA application_id").getInt() != application_id) {
    throw Error{"{} is not a perfd database", database.getFilename()};
  }
  const std::size_t version = database.execAndGet("PRAGMA user_version").getUInt();
  if (version > migrations.size()) {
    throw Error{"{} has schema version {}, and this perfd knows up to {}; upgrade perfd",
                database.getFilename(), version, migrations.size()};
  }
  for (std::size_t next = version; next < migrations.size(); ++next)
    database.exec(migrations[next]);
  database.exec(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", application_id,
                            migrations.size()));
  transaction.commit();
}

}  // namespace perfd
