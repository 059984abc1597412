#include "perfd/store/jobs.hpp"

#include "perfd/store/connection.hpp"

namespace perfd {
namespace {

const std::string in_turn = "ORDER BY priority DESC, position DESC, id";

const std::string select_jobs = R"sql(
    SELECT id, project, kind, branch, base, head, priority, position, time_limit_s, requested_by,
           alert_id, state, crashes, created_at, started_at, finished_at, error, run_id,
           comparison_id, suite, (SELECT verdict FROM comparisons WHERE id = comparison_id),
           class, worker, (SELECT nomad_job FROM placements WHERE job_id = id)
    FROM jobs )sql";

}  // namespace

void read_row(Rows& rows, Job& job) {
  rows >> job.id >> job.project >> job.kind >> job.branch >> job.base >> job.head >> job.priority >>
      job.position >> job.time_limit_s >> job.requested_by >> job.alert >> job.state >>
      job.crashes >> job.created_at >> job.started_at >> job.finished_at >> job.error >> job.run >>
      job.comparison >> job.suite >> job.verdict >> job.machine_class >> job.worker >>
      job.nomad_job;
}

Id add_job(Connection& db, const JobRequest& request) {
  return db.insert(R"sql(
    INSERT INTO jobs (project, kind, branch, base, head, priority, position, time_limit_s,
                      requested_by, alert_id, suite, class, created_at)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, unixepoch()))sql",
                   request.project, request.kind, request.branch, request.base, request.head,
                   request.priority, request.position, request.time_limit_s, request.requested_by,
                   request.alert, request.suite, request.machine_class);
}

void update_job(Connection& db, const Job& job) {
  db.execute(R"sql(
    UPDATE jobs SET state = ?2, crashes = ?3, error = ?4, run_id = ?5, comparison_id = ?6,
      alert_id = ?7, worker = iif(?2 = 'running', ?8, ''),
      started_at = CASE ?2 WHEN 'queued' THEN 0 WHEN 'running' THEN unixepoch() ELSE started_at END,
      finished_at = iif(?2 IN ('queued', 'running'), 0, unixepoch())
    WHERE id = ?1)sql",
             job.id, job.state, job.crashes, job.error, job.run, job.comparison, job.alert,
             job.worker);
}

std::optional<Job> find_job(const Connection& db, Id id) {
  return db.first<Job>(select_jobs + "WHERE id = ?", id);
}

std::optional<Job> find_equivalent(const Connection& db, const JobRequest& request) {
  return db.first<Job>(select_jobs + R"sql(
    WHERE head = ? AND base = ? AND project = ? AND kind = ? AND (kind != 'verify' OR alert_id = ?)
      AND suite = ? AND class = ?
    ORDER BY id DESC)sql",
                       request.head, request.base, request.project, request.kind, request.alert,
                       request.suite, request.machine_class);
}

std::vector<Job> list_jobs(const Connection& db, const JobFilter& filter) {
  return db.all<Job>(
      select_jobs +
          "WHERE id < ? AND ? IN ('', project) AND ? IN ('', state) ORDER BY id DESC LIMIT ?",
      filter.before, filter.project, spelling_or_any(filter.state), filter.limit);
}

std::vector<Job> jobs_in_order(const Connection& db, JobState state) {
  return db.all<Job>(select_jobs + "WHERE state = ? " + in_turn, state);
}

std::vector<Job> first_jobs(const Connection& db, JobState state, const std::string& machine_class,
                            std::size_t limit) {
  return db.all<Job>(select_jobs + "WHERE state = ? AND class = ? " + in_turn + " LIMIT ?", state,
                     machine_class, limit);
}

std::vector<Job> jobs_in_lab(const Connection& db) {
  return db.all<Job>(select_jobs + R"sql(
    WHERE id IN (SELECT job_id FROM placements
                 UNION SELECT id FROM jobs WHERE state = 'running' AND class != ''))sql");
}

std::vector<std::string> classes_wanted(const Connection& db) {
  return db.all<std::string>(
      "SELECT DISTINCT class FROM jobs WHERE state = 'queued' AND class != ''");
}

std::size_t count_jobs(const Connection& db, JobState state) {
  return db.first<std::size_t>("SELECT count(*) FROM jobs WHERE state = ?", state).value();
}

}  // namespace perfd
