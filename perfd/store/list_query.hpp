// The query behind each list. Nothing outside this folder includes it.
#pragma once

#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "perfd/formats/json.hpp"
#include "perfd/store/connection.hpp"
#include "perfd/store/list_filter.hpp"

namespace perfd {

/// SQL for a table that has the columns `id`, `project` and `class`.
struct ListQuery {
  std::string select;
  /// Whether a row is about a commit. Each `{0}` becomes a test of a hash, such as `= ?4`.
  std::string is_about;
  /// A row's own text, for a search.
  std::string text = "''";
  /// The table's own conditions, whose values count from ?7. Add only those that are wanted: one
  /// that may be switched off would keep SQLite from using its index.
  std::vector<std::string> conditions;

  /// Newest first.
  template <typename Row>
  std::vector<Row> rows(const Connection& db, const ListFilter& filter,
                        const auto&... values) const {
    const std::string order = fmt::format(" ORDER BY id DESC LIMIT ?{}", 7 + sizeof...(values));
    return db.all<Row>(select + where(filter) + order, filter.before, filter.project,
                       filter.machine_class, filter.commit, to_text(filter.commits_with_words),
                       to_text(filter.words), values..., filter.limit);
  }

  std::string where(const ListFilter& filter) const {
    const auto about = [&](const char* test) { return fmt::format(fmt::runtime(is_about), test); };
    std::string sql = "WHERE id < ?1";
    if (!filter.project.empty()) sql += " AND project = ?2";
    if (!filter.machine_class.empty()) sql += " AND class = ?3";
    if (!filter.commit.empty()) sql += fmt::format(" AND ({})", about("= ?4"));
    if (!filter.words.empty()) {
      sql += fmt::format(
          " AND ({} OR NOT EXISTS (SELECT 1 FROM json_each(?6) WHERE NOT instr(lower({}), "
          "lower(value))))",
          about("IN (SELECT value FROM json_each(?5))"), text);
    }
    for (const std::string& condition : conditions) sql += " AND " + condition;
    return sql;
  }
};

}  // namespace perfd
