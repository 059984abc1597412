#include "perfd/store/alerts.hpp"

#include <nlohmann/json.hpp>

#include "perfd/formats/change_json.hpp"
#include "perfd/store/connection.hpp"

namespace perfd {
namespace {

const std::string select_alerts = R"sql(
    SELECT id, project, branch, culprit, author, committed_at, subject, landed_in, good,
           comparison_id, summary, evidence, created_at, updated_at, state, triaged_by, note,
           fixed_by, class, NOT EXISTS (SELECT 1 FROM live_commits WHERE hash = landed_in)
    FROM alerts )sql";

}  // namespace

void read_row(Rows& rows, Alert& alert) {
  Commit& culprit = alert.culprit;
  std::string evidence;
  rows >> alert.id >> alert.project >> alert.branch >> culprit.hash >> culprit.author >>
      culprit.committed_at >> culprit.subject >> alert.landed_in >> alert.good >>
      alert.comparison >> alert.summary >> evidence >> alert.created_at >> alert.updated_at >>
      alert.state >> alert.triaged_by >> alert.note >> alert.fixed_by >> alert.machine_class >>
      alert.orphaned;
  const Json json = parse_json(evidence);
  json.at("changes").get_to(alert.changes);
  json.at("suspects").get_to(alert.suspects);
}

Id add_alert(Connection& db, const Alert& alert) {
  const Commit& culprit = alert.culprit;
  return db.insert(R"sql(
    INSERT INTO alerts (project, branch, culprit, author, committed_at, subject, landed_in, good,
                        comparison_id, summary, evidence, class, created_at, updated_at)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, unixepoch(), unixepoch()))sql",
                   alert.project, alert.branch, culprit.hash, culprit.author, culprit.committed_at,
                   culprit.subject, alert.landed_in, alert.good, alert.comparison, alert.summary,
                   to_text({{"changes", alert.changes}, {"suspects", alert.suspects}}),
                   alert.machine_class);
}

void update_alert(Connection& db, const Alert& alert) {
  db.execute(R"sql(
    UPDATE alerts SET state = ?, triaged_by = ?, note = ?, fixed_by = ?, branch = ?, landed_in = ?,
                      updated_at = unixepoch()
    WHERE id = ?)sql",
             alert.state, alert.triaged_by, alert.note, alert.fixed_by, alert.branch,
             alert.landed_in, alert.id);
}

std::optional<Alert> find_alert(const Connection& db, Id id) {
  return db.first<Alert>(select_alerts + "WHERE id = ?", id);
}

std::optional<Alert> find_alert(const Connection& db, const std::string& project,
                                const std::string& machine_class, const std::string& culprit) {
  return db.first<Alert>(select_alerts + "WHERE project = ? AND culprit = ? AND class = ?", project,
                         culprit, machine_class);
}

std::vector<Alert> list_alerts(const Connection& db, const AlertFilter& filter) {
  return db.all<Alert>(
      select_alerts +
          "WHERE id < ? AND ? IN ('', project) AND ? IN ('', state) ORDER BY id DESC LIMIT ?",
      filter.before, filter.project, spelling_or_any(filter.state), filter.limit);
}

bool has_alert_between(const Connection& db, const Branch& branch, Position good, Position bad) {
  return db
      .query(R"sql(
    SELECT 1 FROM branch_commits JOIN alerts ON landed_in = hash
    WHERE branch_id = ? AND position > ? AND position <= ? AND project = ? AND class = ?)sql",
             branch.id, good, bad, branch.project, branch.machine_class)
      .next();
}

std::vector<Alert> alerts_on(const Connection& db, const Branch& branch) {
  return db.all<Alert>(select_alerts + R"sql(
    WHERE project = ? AND class = ?
      AND EXISTS (SELECT 1 FROM branch_commits WHERE hash = landed_in AND branch_id = ?)
    ORDER BY id)sql",
                       branch.project, branch.machine_class, branch.id);
}

std::size_t count_alerts(const Connection& db, AlertState state) {
  return db
      .first<std::size_t>(
          "SELECT count(*) FROM alerts WHERE state = ? AND EXISTS (SELECT 1 FROM live_commits "
          "WHERE hash = landed_in)",
          state)
      .value();
}

}  // namespace perfd
