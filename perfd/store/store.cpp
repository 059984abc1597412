#include "perfd/store/store.hpp"

#include <sqlite3.h>

#include "perfd/store/connection.hpp"
#include "perfd/store/history_cache.hpp"
#include "perfd/store/migrations.hpp"
#include "perfd/store/point_tiles.hpp"
#include "perfd/store/runs.hpp"

namespace perfd {

Store::Store(std::filesystem::path file)
    : file_{std::move(file)}, tiles_{std::make_unique<PointTiles>(file_)} {
  // Counting its memory costs SQLite a lock that all threads share, at every allocation.
  [[maybe_unused]] static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  try {
    writer_ = std::make_unique<Connection>(file_, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
    migrate(writer_->database);
    writer_->database.exec(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = 1;"
        "PRAGMA journal_size_limit = 16777216");
    histories_ = std::make_unique<HistoryCache>(*this, *writer_);
    write(summarize_older_runs);
  } catch (const SQLite::Exception& error) {
    throw Error{"cannot open {}: {}", file_.string(), error.what()};
  }
}

Store::~Store() = default;

void Store::in_snapshot(const Step& step) const {
  std::unique_ptr<Connection> reader;
  if (const std::scoped_lock lock{readers_mutex_}; !idle_readers_.empty()) {
    reader = std::move(idle_readers_.back());
    idle_readers_.pop_back();
  }
  if (!reader) {
    reader = std::make_unique<Connection>(file_, SQLite::OPEN_READONLY);
    // In KiB. Every write empties it, and the system has the pages anyway.
    reader->database.exec("PRAGMA cache_size = -512");
    reader->tiles = tiles_.get();
  }
  {
    // Never committed, as it changes nothing.
    const SQLite::Transaction snapshot{reader->database};
    step(*reader);
  }
  const std::scoped_lock lock{readers_mutex_};
  idle_readers_.push_back(std::move(reader));
}

void Store::in_transaction(const Step& step) {
  const std::scoped_lock lock{writer_mutex_};
  try {
    SQLite::Transaction transaction{writer_->database, SQLite::TransactionBehavior::IMMEDIATE};
    step(*writer_);
    transaction.commit();
    histories_->publish_changes();
    ++writes_;
  } catch (const SQLite::Exception& error) {
    // A quota, or a limit on a file's size, shows as an I/O error.
    if (error.getErrorCode() != SQLITE_FULL && error.getErrorCode() != SQLITE_IOERR) throw;
    throw DiskFull{
        "the disk that holds {} is full or failing ({}); nothing was changed, and perfd "
        "carries on once there is room",
        file_.filename().string(), error.what()};
  }
}

}  // namespace perfd
