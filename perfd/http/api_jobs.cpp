#include "perfd/http/api.hpp"

namespace perfd::http {
namespace {

Job job_of(const Connection& db, const Request& request) {
  return or_not_found(find_job(db, id_of(request)), "job", request);
}

/// Moves a job that has ended, or one that has not, to `state`.
Job move_job(Service& service, const Request& request, bool must_have_ended, JobState state) {
  return service.store.write([&](Connection& db) {
    Job job = job_of(db, request);
    if (job.has_ended() != must_have_ended || job.state == JobState::done) {
      throw Refusal{409, "job {} is {}", job.id, spelling(job.state)};
    }
    job.state = state;
    // Or perfd would skip it again, as one that no branch needs.
    if (state == JobState::queued) job.requested_by = request.caller.name;
    job.crashes = 0;
    job.error.clear();
    update_job(db, job);
    return job_of(db, request);
  });
}

}  // namespace

Job queue_by_hand(Connection& db, const WatchedProject& project, JobRequest wanted) {
  for (const Branch& branch : project.branches(db, wanted.machine_class)) {
    if (wanted.branch.empty() && position_of(db, branch, wanted.head)) wanted.branch = branch.name;
  }
  std::optional<Job> same = find_equivalent(db, wanted);
  if (same && same->state == JobState::queued && same->requested_by.empty()) {
    // perfd's own would only measure it a second time.
    same->state = JobState::skipped;
    update_job(db, *same);
  }
  return same && !same->has_ended() ? *same : find_job(db, add_job(db, wanted)).value();
}

Response get_jobs(Service& service, const Request& request) {
  const JobFilter filter{choice_parameter<JobState>(request, "state"),
                         choice_parameter<JobKind>(request, "kind")};
  return json_response(
      {{"jobs", service.store.read(list_jobs, list_filter_of(service, request), filter)}});
}

Response post_job(Service& service, const Request& request) {
  const Json body = body_of(request, "JobRequest");
  if (!body.contains("project") && service.projects.size() > 1) {
    throw Refusal{400, "this perfd has several projects; name one"};
  }
  WatchedProject& project = project_named(service, body.value("project", ""));
  const auto is_hash = [&](const char* side) {
    const std::string revision = body.value(side, "");
    return revision.empty() ||
           (revision.size() >= 40 &&
            revision.find_first_not_of("0123456789abcdef") == std::string::npos);
  };
  // A name may have moved a moment ago.
  if (!service.catch_up(project) && !(is_hash("base") && is_hash("head"))) {
    throw Refusal{
        409,
        "perfd is still fetching, so a branch may be out of date; try again, or give full hashes"};
  }

  const JobRequest wanted{
      .project = project.settings().name,
      .suite = project.settings().suite,
      .kind = body.contains("base") ? JobKind::compare : JobKind::measure,
      .base = body.contains("base") ? resolve_revision(project, body["base"]) : "",
      .head = resolve_revision(project, body["head"]),
      .priority = body.value("priority", priority::by_hand),
      .time_limit_s = body.value("time_limit_s", 0),
      .requested_by = request.caller.name,
      .machine_class = class_named(project, body.value("class", ""))};
  if (wanted.time_limit_s > project.settings().job_limit_s) {
    throw Refusal{400, "time_limit_s is over the project's limit of {}",
                  project.settings().job_limit_s};
  }
  const Job job =
      service.store.write([&](Connection& db) { return queue_by_hand(db, project, wanted); });
  service.wake();
  return json_response(job);
}

Response get_job(Service& service, const Request& request) {
  return json_response(service.store.read(job_of, request));
}

Response get_job_log(Service& service, const Request& request) {
  const std::size_t offset = number_parameter(request, "offset");
  // In this order, a job that is seen to have ended has its whole log.
  const Job job = service.store.read(job_of, request);
  std::optional<LogTail> live = service.dispatcher.live_log(job.id);
  const LogTail log = live ? std::move(*live) : service.store.read(job_log, job.id);

  const std::size_t end = log.skipped_bytes + log.text.size();
  // Past the end, it was an offset into an earlier attempt's log.
  const std::size_t start = offset > end ? log.skipped_bytes : std::max(offset, log.skipped_bytes);
  return json_response({{"state", spelling(job.state)},
                        {"offset", start},
                        {"next_offset", end},
                        {"text", log.text.substr(start - log.skipped_bytes)}});
}

Response post_cancel(Service& service, const Request& request) {
  const Job job = move_job(service, request, false, JobState::cancelled);
  service.here.interrupt(job.id);
  service.wake();
  return json_response(job);
}

Response post_retry(Service& service, const Request& request) {
  const Job job = move_job(service, request, true, JobState::queued);
  service.wake();
  return json_response(job);
}

}  // namespace perfd::http
