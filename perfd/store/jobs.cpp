#include "perfd/store/jobs.hpp"

#include <algorithm>
#include <iterator>

#include <nlohmann/json.hpp>

#include "perfd/formats/alert_json.hpp"
#include "perfd/store/connection.hpp"
#include "perfd/store/list_query.hpp"

namespace perfd {
namespace {

const std::string in_turn = "ORDER BY priority DESC, position DESC, id";

const std::string job_columns = R"sql(
    SELECT id, project, kind, branch, base, head, priority, jobs.position, time_limit_s,
           requested_by, alert_id, state, crashes, created_at, started_at, finished_at, error,
           run_id, comparison_id, suite, (SELECT verdict FROM comparisons WHERE id = comparison_id),
           class, worker, (SELECT nomad_job FROM placements WHERE job_id = id), answer, inquiry)sql";

const std::string select_jobs = job_columns + " FROM jobs ";

const std::string branch_job_columns = job_columns + R"sql(, heads.position,
    coalesce((SELECT position FROM branch_commits WHERE hash = base AND branch_id = ?1), -1) )sql";
const std::string on_branch = R"sql(
    WHERE hash = head AND branch_id = ?1 AND project = ?2 AND class = ?3 AND suite = ?4
      AND state != 'skipped' AND )sql";

}  // namespace

void read_row(Rows& rows, Job& job) {
  std::string inquiry;
  rows >> job.id >> job.project >> job.kind >> job.branch >> job.base >> job.head >> job.priority >>
      job.position >> job.time_limit_s >> job.requested_by >> job.alert >> job.state >>
      job.crashes >> job.created_at >> job.started_at >> job.finished_at >> job.error >> job.run >>
      job.comparison >> job.suite >> job.verdict >> job.machine_class >> job.worker >>
      job.nomad_job >> job.answer >> inquiry;
  if (!inquiry.empty()) job.inquiry = parse_json(inquiry);
}

void read_row(Rows& rows, BranchJob& job) {
  read_row(rows, static_cast<Job&>(job));
  rows >> job.head_at >> job.base_at;
}

Id add_job(Connection& db, const JobRequest& request) {
  return db.insert(R"sql(
    INSERT INTO jobs (project, kind, branch, base, head, priority, position, time_limit_s,
                      requested_by, alert_id, suite, class, inquiry, created_at)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, unixepoch()))sql",
                   request.project, request.kind, request.branch, request.base, request.head,
                   request.priority, request.position, request.time_limit_s, request.requested_by,
                   request.alert, request.suite, request.machine_class,
                   request.inquiry.kind == AlertKind::regression && request.inquiry.checks.empty()
                       ? ""
                       : to_text(request.inquiry));
}

void update_job(Connection& db, const Job& job) {
  db.execute(R"sql(
    UPDATE jobs SET state = ?2, crashes = ?3, error = ?4, run_id = ?5, comparison_id = ?6,
      alert_id = ?7, worker = iif(?2 = 'running', ?8, ''), answer = ?9, priority = ?10,
      branch = ?11, requested_by = ?12,
      started_at = CASE ?2 WHEN 'queued' THEN 0 WHEN 'running' THEN unixepoch() ELSE started_at END,
      finished_at = iif(?2 IN ('queued', 'running'), 0, unixepoch())
    WHERE id = ?1)sql",
             job.id, job.state, job.crashes, job.error, job.run, job.comparison, job.alert,
             job.worker, job.answer, job.priority, job.branch, job.requested_by);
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

std::vector<Job> list_jobs(const Connection& db, const ListFilter& list, const JobFilter& filter) {
  // An investigation is also about the commit that it has found.
  ListQuery query{select_jobs, R"sql(head {0} OR base {0}
    OR comparison_id IN (SELECT id FROM comparisons WHERE head {0})
    OR alert_id IN (SELECT id FROM alerts WHERE culprit {0}))sql"};
  // The plus keeps SQLite from the index of states, by which it would have to sort every job.
  if (filter.state) query.conditions.emplace_back("+state = ?7");
  if (filter.kind) query.conditions.emplace_back("kind = ?8");
  return query.rows<Job>(db, list, spelling_or_any(filter.state), spelling_or_any(filter.kind));
}

std::vector<BranchJob> jobs_on(const Connection& db, const Branch& branch, Position oldest,
                               Position newest) {
  return db.all<BranchJob>(
      branch_job_columns + "FROM branch_commits AS heads CROSS JOIN jobs INDEXED BY jobs_by_head" +
          on_branch + "heads.position BETWEEN ?5 AND ?6",
      branch.id, branch.project, branch.machine_class, branch.suite, oldest, newest);
}

std::vector<BranchJob> lasting_jobs_on(const Connection& db, const Branch& branch,
                                       Position before) {
  const std::string select =
      branch_job_columns +
      "FROM jobs INDEXED BY jobs_with_lasting_answers CROSS JOIN branch_commits AS heads" +
      on_branch + "heads.position < ?5 AND (kind = 'verify' OR inquiry != '') AND ";
  const auto those = [&](const char* condition) {
    return db.all<BranchJob>(select + condition, branch.id, branch.project, branch.machine_class,
                             branch.suite, before);
  };
  std::vector<BranchJob> jobs = those("kind = 'verify'");
  std::ranges::move(those("answer = 'clear' AND nullif(inquiry, '') ->> 'kind' = 'creep' ORDER BY "
                          "id DESC LIMIT 20"),
                    std::back_inserter(jobs));
  return jobs;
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
