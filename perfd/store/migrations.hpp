#pragma once

#include <cstddef>
#include <cstdint>

namespace SQLite {
class Database;
}

namespace perfd {

/// 0 for an empty database. Refuses a newer one than we know, and one that is not perfd's.
std::size_t schema_version(SQLite::Database& database);

/// Brings a new or older database up to date, or up to that version.
void migrate(SQLite::Database& database, std::size_t up_to = SIZE_MAX);

}  // namespace perfd
