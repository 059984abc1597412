// SQLite as the rest of this folder uses it. Nothing outside the folder includes this.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <SQLiteCpp/SQLiteCpp.h>
#include <sqlite3.h>

#include "perfd/store/store.hpp"
#include "perfd/support/spelling.hpp"

namespace perfd {

class PointTiles;

/// Binds as a BLOB, where a string binds as TEXT. When read, it lasts until the next row.
struct Bytes {
  std::string_view view;
};

/// The result of a query. `Rows >> a >> b` reads the current row from left to right.
class Rows {
 public:
  explicit Rows(SQLite::Statement& statement) : statement_{statement} {}
  ~Rows() { statement_.tryReset(); }
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;

  bool next() {
    column_ = 0;
    return statement_.executeStep();
  }

  template <typename Value>
  Rows& operator>>(Value& value) {
    const SQLite::Column column = statement_.getColumn(column_++);
    if constexpr (Spelled<Value>) {
      value = parse_spelling<Value>(column.getText()).value();
    } else if constexpr (std::is_integral_v<Value>) {
      value = static_cast<Value>(column.getInt64());
    } else if constexpr (std::is_same_v<Value, Bytes>) {
      value.view = {static_cast<const char*>(column.getBlob()),
                    static_cast<std::size_t>(column.getBytes())};
    } else {
      value = column.getString();
    }
    return *this;
  }

 private:
  SQLite::Statement& statement_;
  int column_ = 0;
};

/// Compiles each statement once, so a query's rows must be finished before it is made again.
class Connection {
 public:
  Connection(const std::filesystem::path& file, int flags)
      : database{file.string(), flags | SQLite::OPEN_NOMUTEX, busy_timeout_ms} {}

  template <typename... Values>
  Rows query(const std::string& sql, const Values&... values) const {
    SQLite::Statement& statement = statements_.try_emplace(sql, database, sql).first->second;
    [[maybe_unused]] int place = 0;
    (bind(statement, ++place, values), ...);
    return Rows{statement};
  }

  /// Every row, each read with `read_row`.
  template <typename Row, typename... Values>
  std::vector<Row> all(const std::string& sql, const Values&... values) const {
    std::vector<Row> result;
    for (Rows rows = query(sql, values...); rows.next();) read_row(rows, result.emplace_back());
    return result;
  }

  template <typename Row, typename... Values>
  std::optional<Row> first(const std::string& sql, const Values&... values) const {
    Rows rows = query(sql, values...);
    if (!rows.next()) return std::nullopt;
    Row row{};
    read_row(rows, row);
    return row;
  }

  /// Returns whether it changed any row.
  template <typename... Values>
  bool execute(const std::string& sql, const Values&... values) {
    query(sql, values...).next();
    return database.getChanges() > 0;
  }

  template <typename... Values>
  Id insert(const std::string& sql, const Values&... values) {
    execute(sql, values...);
    return database.getLastInsertRowid();
  }

  /// Writes over a `zeroblob` of the same size. A blob that is bound would be copied whole first.
  void fill_blob(const char* table, const char* column, Id row, std::string_view bytes) {
    sqlite3_blob* blob = nullptr;
    int result = sqlite3_blob_open(database.getHandle(), "main", table, column, row, 1, &blob);
    if (result == SQLITE_OK)
      result = sqlite3_blob_write(blob, bytes.data(), static_cast<int>(bytes.size()), 0);
    const int closed = sqlite3_blob_close(blob);
    database.check(result != SQLITE_OK ? result : closed);
  }

  SQLite::Database database;
  /// Only a reader has them, since what a writer sees may yet be rolled back.
  PointTiles* tiles = nullptr;

 private:
  static constexpr int busy_timeout_ms = 5000;

  template <typename Value>
  static void bind(SQLite::Statement& statement, int place, const Value& value) {
    if constexpr (Spelled<Value>) {
      statement.bind(place, spelling(value));
    } else if constexpr (std::is_integral_v<Value>) {
      statement.bind(place, static_cast<std::int64_t>(value));
    } else if constexpr (std::is_same_v<Value, Bytes>) {
      statement.bindNoCopy(place, value.view.data(), static_cast<int>(value.view.size()));
    } else {
      statement.bind(place, value);
    }
  }

  mutable std::unordered_map<std::string, SQLite::Statement> statements_;
};

/// A row of one column. Each table's file adds the overload for its own struct.
template <typename Value>
  requires std::is_integral_v<Value> || std::is_same_v<Value, std::string>
void read_row(Rows& rows, Value& value) {
  rows >> value;
}

/// For a filter that may be left out: the text is empty then.
template <Spelled Enum>
std::string spelling_or_any(std::optional<Enum> value) {
  return value ? spelling(*value) : "";
}

}  // namespace perfd
