#include "perfd/store/backup.hpp"

#include <cerrno>
#include <cstring>

#include <fcntl.h>
#include <unistd.h>

#include "perfd/store/connection.hpp"
#include "perfd/store/migrations.hpp"

namespace perfd {
namespace {

namespace fs = std::filesystem;

/// Left to itself, SQLite would let everybody read the copy of a private database.
void create_empty_like(const fs::path& model, const fs::path& path) {
  const auto mode = static_cast<mode_t>(fs::status(model).permissions() | fs::perms::owner_write);
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL, mode & 0666U);
  if (file < 0) throw Error{"cannot write {}: {}", path.string(), std::strerror(errno)};
  close(file);
}

/// A checked copy of `source` beside `destination`, to be renamed to it.
fs::path draft_copy(const fs::path& source, const fs::path& destination) {
  if (!fs::is_regular_file(source)) throw Error{"there is no database at {}", source.string()};
  fs::path draft = fmt::format("{}.{}.tmp", destination.string(), getpid());
  // One may be left from a copy that was killed: in a container, each has the same pid.
  fs::remove(draft);
  try {
    Connection original{source, SQLite::OPEN_READONLY};
    if (schema_version(original.database) == 0) throw Error{"{} is empty", source.string()};
    create_empty_like(source, draft);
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

std::optional<fs::path> restore(const fs::path& copy, const fs::path& database,
                                const Owner& owner) {
  const fs::path draft = draft_copy(copy, database);
  if (fs::exists(database)) {
    fs::permissions(draft, fs::status(database).permissions() | fs::perms::owner_write,
                    fs::perm_options::replace | fs::perm_options::nofollow);
  }
  owner.take(draft);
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
  if (moved_to) owner.take(*moved_to);
  fs::rename(draft, database);
  return moved_to;
}

}  // namespace perfd
