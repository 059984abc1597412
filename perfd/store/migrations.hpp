#pragma once

namespace SQLite {
class Database;
}

namespace perfd {

/// Brings a new or older database up to date. Refuses a newer one, and one that is not perfd's.
void migrate(SQLite::Database& database);

}  // namespace perfd
