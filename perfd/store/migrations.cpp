#include "perfd/store/migrations.hpp"

#include <algorithm>
#include <array>

#include <SQLiteCpp/SQLiteCpp.h>

#include "perfd/support/error.hpp"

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
)sql",
                                R"sql(
-- `commits` now holds every commit that has been on a followed branch of any project.
DROP INDEX commits_by_position;
ALTER TABLE commits DROP COLUMN position;

CREATE TABLE branches (
  id INTEGER PRIMARY KEY,
  project TEXT NOT NULL,
  name TEXT NOT NULL,
  suite TEXT NOT NULL,
  tip TEXT NOT NULL,
  anchor TEXT NOT NULL DEFAULT '',   -- the commit that others are measured against
  machine TEXT NOT NULL DEFAULT '',  -- the one that perfd last measured it on
  deleted INTEGER NOT NULL DEFAULT 0,
  UNIQUE (project, name)
) STRICT;

-- A branch's first parents. Position 0 is the oldest.
CREATE TABLE branch_commits (
  branch_id INTEGER NOT NULL REFERENCES branches,
  position INTEGER NOT NULL,
  hash TEXT NOT NULL REFERENCES commits,
  PRIMARY KEY (branch_id, position)
) STRICT, WITHOUT ROWID;
CREATE INDEX branch_commits_by_hash ON branch_commits (hash, branch_id);

CREATE VIEW live_commits AS
  SELECT hash FROM branch_commits JOIN branches ON id = branch_id WHERE NOT deleted;

ALTER TABLE runs ADD COLUMN source TEXT NOT NULL DEFAULT 'measured';  -- or uploaded, or compared
UPDATE runs SET source = 'uploaded' WHERE uploaded;
ALTER TABLE runs DROP COLUMN uploaded;
ALTER TABLE runs ADD COLUMN anchor TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN under_load INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN excluded INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN thinned INTEGER NOT NULL DEFAULT 0;  -- it has no row in `run_files`
CREATE INDEX runs_with_frames ON runs (project, id) WHERE NOT thinned;
CREATE INDEX runs_by_project ON runs (project, id);
-- 1 for the form in packing.hpp, and 0 for zstd of the text.
ALTER TABLE run_files ADD COLUMN packed INTEGER NOT NULL DEFAULT 0;

-- What outlives a run's frames: JSON, compressed with zstd. At the start, perfd makes the summary
-- and the points of any run that has none.
CREATE TABLE summaries (
  run_id INTEGER PRIMARY KEY REFERENCES runs,
  content BLOB NOT NULL
) STRICT;

DROP TABLE points;
DROP TABLE series;
CREATE TABLE machines (name TEXT PRIMARY KEY, newest_run INTEGER NOT NULL) STRICT;
CREATE TABLE cases (
  id INTEGER PRIMARY KEY,
  scene TEXT NOT NULL,
  width INTEGER NOT NULL,
  height INTEGER NOT NULL,
  entities INTEGER NOT NULL,  -- -1 for none, since UNIQUE would take two NULLs to differ
  UNIQUE (scene, width, height, entities)
) STRICT;

-- One metric of all of a run's cases, as the records in history.cpp. A history then reads one row
-- for each commit, and a new run writes only at the table's end.
CREATE TABLE points (
  run_id INTEGER NOT NULL REFERENCES runs,
  metric TEXT NOT NULL,
  records BLOB NOT NULL,
  UNIQUE (run_id, metric)
) STRICT;

-- Two commits that took turns until the base's budgets were decided.
CREATE TABLE comparisons (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  project TEXT NOT NULL,
  suite TEXT NOT NULL,
  base TEXT NOT NULL,
  head TEXT NOT NULL,
  base_run INTEGER NOT NULL REFERENCES runs,
  head_run INTEGER NOT NULL REFERENCES runs,
  verdict TEXT NOT NULL,
  summary TEXT NOT NULL,
  report BLOB NOT NULL  -- the verdict's JSON, compressed with zstd
) STRICT;
CREATE INDEX comparisons_by_head ON comparisons (head, base);

-- Times here and below are seconds since 1970, and 0 is none. jobs.hpp explains the columns.
CREATE TABLE jobs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  project TEXT NOT NULL,
  suite TEXT NOT NULL,
  kind TEXT NOT NULL,
  branch TEXT NOT NULL,
  base TEXT NOT NULL,
  head TEXT NOT NULL,
  priority INTEGER NOT NULL,
  position INTEGER NOT NULL,
  time_limit_s INTEGER NOT NULL,
  requested_by TEXT NOT NULL,
  alert_id INTEGER NOT NULL,
  created_at INTEGER NOT NULL,
  state TEXT NOT NULL DEFAULT 'queued',
  crashes INTEGER NOT NULL DEFAULT 0,
  started_at INTEGER NOT NULL DEFAULT 0,
  finished_at INTEGER NOT NULL DEFAULT 0,
  error TEXT NOT NULL DEFAULT '',
  run_id INTEGER NOT NULL DEFAULT 0,
  comparison_id INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX jobs_by_turn ON jobs (state, priority DESC, position DESC, id);
CREATE INDEX jobs_by_head ON jobs (head);

CREATE TABLE job_logs (
  job_id INTEGER PRIMARY KEY REFERENCES jobs,
  skipped_bytes INTEGER NOT NULL,  -- of a long log, only the end is kept
  content BLOB NOT NULL            -- compressed with zstd
) STRICT;

-- alerts.hpp explains the columns.
CREATE TABLE alerts (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  project TEXT NOT NULL,
  branch TEXT NOT NULL,
  culprit TEXT NOT NULL,
  author TEXT NOT NULL,
  committed_at INTEGER NOT NULL,
  subject TEXT NOT NULL,
  landed_in TEXT NOT NULL,
  good TEXT NOT NULL,
  comparison_id INTEGER NOT NULL REFERENCES comparisons,
  summary TEXT NOT NULL,
  evidence TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  state TEXT NOT NULL DEFAULT 'open',
  triaged_by TEXT NOT NULL DEFAULT '',
  note TEXT NOT NULL DEFAULT '',
  fixed_by TEXT NOT NULL DEFAULT '',
  UNIQUE (project, culprit)
) STRICT;
CREATE INDEX alerts_by_landing ON alerts (landed_in);

-- Notifications not yet delivered. Each is written with the change that it tells of.
CREATE TABLE outbox (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  webhook TEXT NOT NULL,  -- its name: the address is a secret, and stays out of backups
  event TEXT NOT NULL,    -- JSON
  created_at INTEGER NOT NULL,
  attempts INTEGER NOT NULL DEFAULT 0,
  due_at INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE tokens (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL,
  role TEXT NOT NULL,
  digest TEXT NOT NULL UNIQUE,  -- SHA-256 of the secret, which is 256 random bits
  created_at INTEGER NOT NULL,
  revoked_at INTEGER NOT NULL DEFAULT 0
) STRICT;
)sql",
                                R"sql(
-- Each class of machine has its own branches, failures and alerts. The server's own machine is ''.
ALTER TABLE runs ADD COLUMN class TEXT NOT NULL DEFAULT '';
ALTER TABLE comparisons ADD COLUMN class TEXT NOT NULL DEFAULT '';
ALTER TABLE jobs ADD COLUMN class TEXT NOT NULL DEFAULT '';
ALTER TABLE jobs ADD COLUMN worker TEXT NOT NULL DEFAULT '';

-- The jobs that Nomad has been given, until it has been told to stop them.
CREATE TABLE placements (
  job_id INTEGER PRIMARY KEY REFERENCES jobs,
  nomad_job TEXT NOT NULL,
  token_digest TEXT NOT NULL
) STRICT;

-- Why a commit could not be measured, with the end of its log.
CREATE TABLE failures (
  hash TEXT NOT NULL,
  class TEXT NOT NULL,
  why TEXT NOT NULL,
  PRIMARY KEY (hash, class)
) STRICT;
INSERT INTO failures SELECT hash, '', failure FROM commits WHERE failure IS NOT NULL;
ALTER TABLE commits DROP COLUMN failure;

-- SQLite cannot alter a constraint, so these two are made anew, with `class` in theirs.
CREATE TABLE old_branches AS SELECT * FROM branches;
DROP TABLE branches;
CREATE TABLE branches (
  id INTEGER PRIMARY KEY,
  project TEXT NOT NULL,
  name TEXT NOT NULL,
  suite TEXT NOT NULL,
  tip TEXT NOT NULL,
  anchor TEXT NOT NULL DEFAULT '',
  machine TEXT NOT NULL DEFAULT '',
  deleted INTEGER NOT NULL DEFAULT 0,
  class TEXT NOT NULL,
  UNIQUE (project, name, class)
) STRICT;
INSERT INTO branches SELECT *, '' FROM old_branches;
DROP TABLE old_branches;

CREATE TABLE old_alerts AS SELECT * FROM alerts;
DROP TABLE alerts;
CREATE TABLE alerts (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  project TEXT NOT NULL,
  branch TEXT NOT NULL,
  culprit TEXT NOT NULL,
  author TEXT NOT NULL,
  committed_at INTEGER NOT NULL,
  subject TEXT NOT NULL,
  landed_in TEXT NOT NULL,
  good TEXT NOT NULL,
  comparison_id INTEGER NOT NULL REFERENCES comparisons,
  summary TEXT NOT NULL,
  evidence TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  state TEXT NOT NULL DEFAULT 'open',
  triaged_by TEXT NOT NULL DEFAULT '',
  note TEXT NOT NULL DEFAULT '',
  fixed_by TEXT NOT NULL DEFAULT '',
  class TEXT NOT NULL,
  UNIQUE (project, culprit, class)
) STRICT;
INSERT INTO alerts SELECT *, '' FROM old_alerts;
DROP TABLE old_alerts;
CREATE INDEX alerts_by_landing ON alerts (landed_in);
)sql",
                                R"sql(
-- branches.hpp explains these two.
ALTER TABLE branches ADD COLUMN baseline TEXT NOT NULL DEFAULT '';
ALTER TABLE branches ADD COLUMN settled TEXT NOT NULL DEFAULT '';
-- The past is taken as accepted, up to the newest result or to what is still being investigated.
UPDATE branches SET baseline = coalesce((
  SELECT hash FROM branch_commits WHERE branch_id = branches.id AND hash IN (
    SELECT base FROM jobs WHERE kind = 'investigate' AND state IN ('queued', 'running')
      AND project = branches.project AND class = branches.class)
  ORDER BY position
), (
  SELECT hash FROM branch_commits WHERE branch_id = branches.id AND EXISTS (
    SELECT 1 FROM runs WHERE commit_hash = hash AND source = 'measured' AND NOT excluded
      AND suite = branches.suite AND class = branches.class)
  ORDER BY position DESC
), '');

-- JSON, and empty unless an investigation looks for something other than any regression at all.
ALTER TABLE jobs ADD COLUMN inquiry TEXT NOT NULL DEFAULT '';
ALTER TABLE jobs ADD COLUMN answer TEXT NOT NULL DEFAULT 'none';
UPDATE jobs SET answer = iif(head = (SELECT fixed_by FROM alerts WHERE id = alert_id), 'clear', 'found')
  WHERE kind = 'verify' AND state = 'done';
CREATE INDEX jobs_with_lasting_answers ON jobs (project) WHERE kind = 'verify' OR inquiry != '';

-- Made anew, since a commit can now be the culprit of each kind, and a broken one has no comparison.
CREATE TABLE old_alerts AS SELECT * FROM alerts;
DROP TABLE alerts;
CREATE TABLE alerts (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  project TEXT NOT NULL,
  class TEXT NOT NULL,
  kind TEXT NOT NULL,
  branch TEXT NOT NULL,
  culprit TEXT NOT NULL,
  author TEXT NOT NULL,
  committed_at INTEGER NOT NULL,
  subject TEXT NOT NULL,
  patch TEXT NOT NULL,
  landed_in TEXT NOT NULL,
  good TEXT NOT NULL,
  crept_to TEXT NOT NULL,
  comparison_id INTEGER REFERENCES comparisons,
  summary TEXT NOT NULL,
  evidence TEXT NOT NULL,  -- JSON: `changes` and `suspects`
  state TEXT NOT NULL,
  history TEXT NOT NULL,   -- JSON: a list of `state`, `by`, `note` and `at`
  fixed_by TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  UNIQUE (project, culprit, class, kind)
) STRICT;
INSERT INTO alerts SELECT
  id, project, class, 'regression', branch, culprit, author, committed_at, subject, '', landed_in,
  good, '', comparison_id, summary, evidence, state,
  json_array(json_object('state', 'open', 'by', '', 'note', '', 'at', created_at)),
  fixed_by, created_at, updated_at
FROM old_alerts;
UPDATE alerts SET history = json_insert(history, '$[#]', json_object(
    'state', iif(old.state = 'resolved', 'open', old.state), 'by', old.triaged_by, 'note', old.note,
    'at', iif(old.state = 'resolved', 0, old.updated_at)))
  FROM old_alerts AS old WHERE old.id = alerts.id AND old.triaged_by != '';
UPDATE alerts SET history = json_insert(history, '$[#]', json_object(
    'state', state, 'by', '', 'note', 'Fixed by ' || substr(fixed_by, 1, 10), 'at', updated_at))
  WHERE state = 'resolved';
DROP TABLE old_alerts;

-- Each commit that brought an alert's culprit, or a copy of it, to some branch.
CREATE TABLE landings (
  alert_id INTEGER NOT NULL REFERENCES alerts,
  hash TEXT NOT NULL,
  PRIMARY KEY (alert_id, hash)
) STRICT, WITHOUT ROWID;
INSERT INTO landings SELECT id, landed_in FROM alerts;
)sql",
                                R"sql(
-- borrowings.hpp explains this.
CREATE TABLE borrowings (
  job_id INTEGER PRIMARY KEY REFERENCES jobs,
  harness TEXT NOT NULL,
  withdrawn INTEGER NOT NULL
) STRICT;
)sql"};

}  // namespace

std::size_t schema_version(SQLite::Database& database) {
  const bool is_empty = database.execAndGet("SELECT count(*) FROM sqlite_schema").getInt() == 0;
  if (!is_empty && database.execAndGet("PRAGMA application_id").getInt() != application_id) {
    throw Error{"{} is not a perfd database", database.getFilename()};
  }
  const std::size_t version = database.execAndGet("PRAGMA user_version").getUInt();
  if (version > migrations.size()) {
    throw Error{"{} has schema version {}, and this perfd knows up to {}; upgrade perfd",
                database.getFilename(), version, migrations.size()};
  }
  return version;
}

void migrate(SQLite::Database& database, std::size_t up_to) {
  const std::size_t version = schema_version(database);
  const std::size_t target = std::min(up_to, migrations.size());
  if (version >= target) return;
  SQLite::Transaction transaction{database, SQLite::TransactionBehavior::IMMEDIATE};
  for (std::size_t next = version; next < target; ++next) database.exec(migrations[next]);
  database.exec(
      fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", application_id, target));
  transaction.commit();
}

}  // namespace perfd
