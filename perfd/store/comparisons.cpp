#include "perfd/store/comparisons.hpp"

#include "perfd/store/blob.hpp"
#include "perfd/store/connection.hpp"
#include "perfd/store/list_query.hpp"

namespace perfd {
namespace {

const std::string select_comparisons =
    "SELECT id, project, suite, base, head, base_run, head_run, verdict, summary, class "
    "FROM comparisons ";

}  // namespace

void read_row(Rows& rows, StoredComparison& one) {
  rows >> one.id >> one.project >> one.suite >> one.base >> one.head >> one.base_run >>
      one.head_run >> one.verdict >> one.summary >> one.machine_class;
}

Id add_comparison(Connection& db, const StoredComparison& comparison, std::string_view report) {
  return db.insert("INSERT INTO comparisons VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                   comparison.project, comparison.suite, comparison.base, comparison.head,
                   comparison.base_run, comparison.head_run, comparison.verdict, comparison.summary,
                   Bytes{compress(report)}, comparison.machine_class);
}

std::optional<StoredComparison> find_comparison(const Connection& db, Id id) {
  return db.first<StoredComparison>(select_comparisons + "WHERE id = ?", id);
}

std::vector<StoredComparison> comparisons_of(const Connection& db, const std::string& base,
                                             const std::string& head) {
  return db.all<StoredComparison>(
      select_comparisons + "WHERE head = ? AND base = ? ORDER BY id DESC LIMIT 100", head, base);
}

std::vector<StoredComparison> list_comparisons(const Connection& db, const ListFilter& list,
                                               const ComparisonFilter& filter) {
  ListQuery query{select_comparisons, "head {0} OR base {0}"};
  if (!filter.head.empty()) query.conditions.emplace_back("base = ?7 AND head = ?8");
  if (filter.verdict) query.conditions.emplace_back("verdict = ?9");
  return query.rows<StoredComparison>(db, list, filter.base, filter.head,
                                      spelling_or_any(filter.verdict));
}

std::string comparison_report(const Connection& db, Id id) {
  return decompress(
      db.first<std::string>("SELECT report FROM comparisons WHERE id = ?", id).value());
}

}  // namespace perfd
