#include "perfd/store/backup.hpp"

#include <unistd.h>

#include "perfd/store/connection.hpp"
#include "perfd/store/migrations.hpp"

namespace perfd {
namespace {

namespace fs = std::filesystem;

/// A checked copy of `source` beside `destination`, to be renamed to it.
fs::path draft_copy(const fs::path& source, const fs::path& destination) {
  if (!fs::is_regular_file(source)) throw Error{"there is no database at {}", source.string()};
  fs::path draft = fmt::format("{}.{}.tmp", destination.string(), getpid());
  try {
    Connection original{source, SQLite::OPEN_READONLY};
    if (schema_version(original.database) == 0) throw Error{"{} is empty", source.string()};
    original.execute("VACUUM INTO ?", draft.string());
    const Connection copy{draft, SQLite::OPEN_READONLY};
    if (const auto verdict = copy.first<std::string>("PRAGMA integrity_check"); verdict != "ok") {
      throw SQLite::Exception{verdict.value()};
    }
  } catch (const SQLite::Exception& error) {
    fs::remove(draft);
    throw Error{"cannot copy {} to {}: {}", source.string(), destination.string(), error.what()};
  }
  // VACUUM INTO does not wait for the disk.
  sync();
  return draft;
}

}  // namespace

void back_up(const fs::path& database, const fs::path& copy) {
  if (fs::exists(copy)) throw Error{"{} exists already; name a new file", copy.string()};
  fs::rename(draft_copy(database, copy), copy);
}

std::optional<fs::path> restore(const fs::path& copy, const fs::path& database) {
  const fs::path draft = draft_copy(copy, database);
  std::optional<fs::path> moved_to;
  // A log left beside the new database would be replayed into it.
  for (const char* suffix : {"", "-wal", "-shm"}) {
    const fs::path old = database.string() + suffix;
    if (!fs::exists(old)) continue;
    for (int number = 1; !moved_to; ++number) {
      const fs::path folder = database.parent_path() / fmt::format("replaced-{}", number);
      if (fs::create_directory(folder)) moved_to = folder;
    }
    fs::rename(old, *moved_to / old.filename());
  }
  fs::rename(draft, database);
  return moved_to;
}

}  // namespace perfd
