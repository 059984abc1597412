#include "perfd/store/alerts.hpp"

#include <nlohmann/json.hpp>

#include "perfd/formats/alert_json.hpp"
#include "perfd/formats/change_json.hpp"
#include "perfd/store/connection.hpp"
#include "perfd/store/list_query.hpp"

namespace perfd {
namespace {

const std::string is_live =
    "EXISTS (SELECT 1 FROM landings JOIN live_commits USING (hash) WHERE alert_id = alerts.id)";

/// The query goes on with where it landed.
const std::string alert_columns = R"sql(
    SELECT id, project, class, kind, branch, culprit, author, committed_at, subject, patch, good,
           crept_to, comparison_id, summary, evidence, state, history, fixed_by, created_at,
           updated_at, NOT )sql" + is_live;
const std::string select_alerts = alert_columns + ", landed_in FROM alerts ";

/// Runs a statement whose values are ?1 for the id, and the rest in the table's order.
void write_alert(Connection& db, const std::string& sql, const Alert& alert) {
  const Commit& culprit = alert.culprit;
  db.execute(sql, alert.id, alert.project, alert.machine_class, alert.kind, alert.branch,
             culprit.hash, culprit.author, culprit.committed_at, culprit.subject, alert.patch,
             alert.landed_in, alert.good, alert.crept_to, alert.comparison, alert.summary,
             to_text({{"changes", alert.changes}, {"suspects", alert.suspects}}), alert.state,
             to_text(alert.history), alert.fixed_by);
}

}  // namespace

void read_row(Rows& rows, Alert& alert) {
  Commit& culprit = alert.culprit;
  std::string evidence, history;
  rows >> alert.id >> alert.project >> alert.machine_class >> alert.kind >> alert.branch >>
      culprit.hash >> culprit.author >> culprit.committed_at >> culprit.subject >> alert.patch >>
      alert.good >> alert.crept_to >> alert.comparison >> alert.summary >> evidence >>
      alert.state >> history >> alert.fixed_by >> alert.created_at >> alert.updated_at >>
      alert.orphaned >> alert.landed_in;
  const Json json = parse_json(evidence);
  json.at("changes").get_to(alert.changes);
  json.at("suspects").get_to(alert.suspects);
  parse_json(history).get_to(alert.history);
}

Id add_alert(Connection& db, const Alert& alert) {
  write_alert(db, R"sql(
    INSERT INTO alerts VALUES (NULL, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13,
                               nullif(?14, 0), ?15, ?16, ?17, ?18, ?19, unixepoch(), unixepoch()))sql",
              alert);
  const Id id = db.database.getLastInsertRowid();
  add_landing(db, id, alert.landed_in);
  return id;
}

void update_alert(Connection& db, const Alert& alert) {
  write_alert(db, R"sql(
    UPDATE alerts SET branch = ?5, culprit = ?6, author = ?7, committed_at = ?8, subject = ?9,
      patch = ?10, landed_in = ?11, good = ?12, crept_to = ?13, comparison_id = nullif(?14, 0),
      summary = ?15, evidence = ?16, state = ?17, history = ?18, fixed_by = ?19,
      updated_at = unixepoch()
    WHERE id = ?1)sql",
              alert);
  add_landing(db, alert.id, alert.landed_in);
}

void add_landing(Connection& db, Id alert, const std::string& commit) {
  db.execute("INSERT OR IGNORE INTO landings VALUES (?, ?)", alert, commit);
}

std::optional<Alert> find_alert(const Connection& db, Id id) {
  return db.first<Alert>(select_alerts + "WHERE id = ?", id);
}

std::vector<Alert> list_alerts(const Connection& db, const ListFilter& list,
                               const AlertFilter& filter) {
  constexpr const char* is_about = R"sql(culprit {0} OR landed_in {0} OR fixed_by {0}
    OR EXISTS (SELECT 1 FROM json_each(evidence, '$.suspects') WHERE value {0}))sql";
  ListQuery query{select_alerts, is_about, "subject || ' ' || author"};
  if (filter.state) query.conditions.emplace_back("state = ?7");
  if (filter.kind) query.conditions.emplace_back("kind = ?8");
  return query.rows<Alert>(db, list, spelling_or_any(filter.state), spelling_or_any(filter.kind));
}

std::vector<Alert> alerts_on(const Connection& db, const Branch& branch) {
  return db.all<Alert>(alert_columns + R"sql(, (
      SELECT hash FROM landings CROSS JOIN branch_commits USING (hash)
      WHERE alert_id = alerts.id AND branch_id = ? ORDER BY position) AS landing
    FROM alerts WHERE project = ? AND class = ? AND landing IS NOT NULL ORDER BY id)sql",
                       branch.id, branch.project, branch.machine_class);
}

std::size_t count_alerts(const Connection& db, AlertState state) {
  return db.first<std::size_t>("SELECT count(*) FROM alerts WHERE state = ? AND " + is_live, state)
      .value();
}

}  // namespace perfd
