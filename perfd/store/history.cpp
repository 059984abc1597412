#include <algorithm>
#include <map>

#include <SQLiteCpp/SQLiteCpp.h>
#include <SQLiteCpp/VariadicBind.h>

#include "perfd/store/store.hpp"

namespace perfd {
namespace {

using SQLite::Statement;

std::vector<std::string> column_of(const SQLite::Database& database, const char* query) {
  Statement select{database, query};
  std::vector<std::string> values;
  while (select.executeStep()) values.push_back(select.getColumn(0).getString());
  return values;
}

std::vector<History::Entry> entries_of(const SQLite::Database& database, const std::string& machine,
                                       std::size_t limit) {
  Statement select{database, R"sql(
    SELECT hash, author, committed_at, subject, failure,
           (SELECT id FROM runs WHERE commit_hash = hash AND machine = ? AND NOT dirty
            ORDER BY uploaded, id DESC LIMIT 1)
    FROM commits WHERE position NOTNULL ORDER BY position DESC LIMIT ?)sql"};
  SQLite::bind(select, machine, static_cast<std::int64_t>(limit));
  std::vector<History::Entry> entries;
  while (select.executeStep()) {
    const auto text = [&](int column) { return select.getColumn(column).getString(); };
    History::Entry& entry = entries.emplace_back(History::Entry{
        .commit = {text(0), text(1), select.getColumn(2).getInt64(), text(3)}, .failure = text(4)});
    if (!select.isColumnNull(5)) entry.run = select.getColumn(5).getInt64();
  }
  std::ranges::reverse(entries);
  return entries;
}

std::vector<History::Line> lines_of(const SQLite::Database& database, const std::string& metric,
                                    std::span<const History::Entry> entries) {
  Statement select{database, R"sql(
    SELECT scene, width, height, entities, value FROM series JOIN points ON series_id = id
    WHERE metric = ? AND run_id = ?)sql"};
  std::map<Case, std::vector<std::optional<double>>> values;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    if (!entries[index].run) continue;
    select.reset();
    SQLite::bind(select, metric, *entries[index].run);
    while (select.executeStep()) {
      Case subject{select.getColumn(0).getString(),
                   {select.getColumn(1).getInt(), select.getColumn(2).getInt()}};
      if (const int entities = select.getColumn(3).getInt(); entities >= 0) {
        subject.entities = entities;
      }
      values.try_emplace(subject, entries.size()).first->second[index] =
          select.getColumn(4).getDouble();
    }
  }
  std::vector<History::Line> lines;
  lines.reserve(values.size());
  for (auto& [subject, line] : values) lines.push_back({subject, std::move(line)});
  return lines;
}

}  // namespace

History Store::history(const HistoryQuery& query) const {
  const std::scoped_lock lock{mutex_};
  History history{.machine = query.machine};
  history.metrics = column_of(*database_, "SELECT DISTINCT metric FROM series ORDER BY metric");
  history.machines = column_of(*database_, R"sql(
    SELECT machine FROM runs JOIN commits ON hash = commit_hash WHERE NOT dirty
    GROUP BY machine ORDER BY min(uploaded), max(id) DESC)sql");
  if (history.machine.empty() && !history.machines.empty()) history.machine = history.machines[0];
  history.entries = entries_of(*database_, history.machine, query.limit);
  history.lines = lines_of(*database_, query.metric, history.entries);
  return history;
}

}  // namespace perfd
