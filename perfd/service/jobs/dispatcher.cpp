#include "perfd/service/jobs/dispatcher.hpp"

#include <ctime>
#include <ranges>

#include "perfd/service/alerts/reconcile.hpp"
#include "perfd/service/jobs/disk_space.hpp"
#include "perfd/service/jobs/outcome.hpp"
#include "perfd/store/borrowings.hpp"
#include "perfd/support/collect.hpp"
#include "perfd/support/spelling.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

constexpr int most_crashes = 3;
constexpr int pause_after_failed_review_s = 60;

void fail_job(Connection& db, Job& job, const std::string& why) {
  job.state = JobState::failed;
  job.error = why;
  // A limit that somebody has lowered says nothing about the commit.
  if (job.kind == JobKind::measure && job.time_limit_s == 0)
    set_failure(db, job.head, job.machine_class, why);
}

void count_crash(Connection& db, Job& job, const std::string& why) {
  job.state = JobState::queued;
  job.error = why;
  if (++job.crashes >= most_crashes) fail_job(db, job, why);
}

void follow_stages(std::string_view log, std::string& stage) {
  for (const std::string& line : split_records(log, '\n')) {
    if (line.starts_with(stage_marker)) stage = abridged(line.substr(stage_marker.size()), 200);
  }
}

void log_job(const Job& job) {
  const auto id_text = [](Id id) { return id != 0 ? std::to_string(id) : ""; };
  log_event(job.error.empty() ? Severity::info : Severity::error,
            fmt::format("job.{}", spelling(job.state)),
            {{"job", id_text(job.id)},
             {"project", job.project},
             {"class", job.machine_class},
             {"kind", spelling(job.kind)},
             {"commit", short_hash(job.head)},
             {"run", id_text(job.run)},
             {"alert", id_text(job.alert)},
             {"why", job.error}});
}

}  // namespace

void Dispatcher::review_changes(ExecutorKind executor) {
  for (WatchedProject& project : projects_) {
    if (project.has_class("") == (executor == ExecutorKind::local)) review_changes(project);
  }
}

void Dispatcher::review_changes(WatchedProject& project) {
  const std::scoped_lock lock{review_mutex_};
  if (project.next_retry != 0 && project.next_retry <= std::time(nullptr)) ++project.changes;
  const unsigned changes = project.changes;
  if (changes == project.changes_reviewed || !project.has_tried_to_follow) return;
  try {
    project.next_retry = reconcile(store_, settings_, project);
  } catch (const DiskFull&) {
    throw;
  } catch (const std::exception& error) {
    log_event(Severity::error, "review.failed", {{"why", error.what()}});
    project.next_retry = std::time(nullptr) + pause_after_failed_review_s;
  }
  project.changes_reviewed = changes;
}

bool Dispatcher::is_ready(const Job& job) {
  require_disk_space(settings_.data);
  if (const WatchedProject* project = project_of(job)) return project->changes_reviewed > 0;
  end(job, [](Connection&, Job& ended) { ended.state = JobState::skipped; });
  return false;
}

std::optional<Dispatcher::Assignment> Dispatcher::start(Id id, const std::string& worker) {
  return store_.write([&](Connection& db) -> std::optional<Assignment> {
    Job job = find_job(db, id).value();
    WatchedProject* project = project_of(job);
    if (job.has_ended() || project == nullptr) return std::nullopt;
    if (job.state == JobState::running && job.worker != worker) {
      count_crash(db, job, fmt::format("the worker {} was lost", job.worker));
      log_job(job);
    }
    if (!job.has_ended()) job.state = JobState::running;
    job.worker = worker;
    update_job(db, job);
    if (job.has_ended()) {
      ++project->changes;
      return std::nullopt;
    }
    const Lender lender = project->lender();
    if (job.kind == JobKind::measure && project->configs().at(job.head)->text.empty())
      set_borrowing(db, {job.id, lender.digest});
    return Assignment{job, spec_for(db, *project, job, lender)};
  });
}

void Dispatcher::finish(const Job& job, const JobResult& result) {
  try {
    const WatchedProject* project = project_of(job);
    if (project == nullptr) return requeue(job);
    if (!result.failure.empty()) throw Error{"{}", result.failure};
    const auto record = prepare_outcome(store_, settings_, *project, job, result);
    end(job, [&](Connection& db, Job& ended) {
      ended.state = JobState::done;
      ended.error.clear();
      record(db, ended);
    });
  } catch (const DiskFull&) {
    throw;
  } catch (const Cancelled&) {
    throw;
  } catch (const std::exception& error) {
    // A build that ran out of room is not the commit's fault.
    require_disk_space(settings_.data);
    end(job, [&](Connection& db, Job& ended) { fail_job(db, ended, error.what()); });
  }
}

void Dispatcher::lose(const Job& job, const std::string& why) {
  require_disk_space(settings_.data);
  end(job, [&](Connection& db, Job& ended) { count_crash(db, ended, why); });
}

void Dispatcher::requeue(const Job& job, const std::string& why) {
  end(job, [&](Connection&, Job& ended) {
    ended.state = JobState::queued;
    if (!why.empty()) ended.error = why;
  });
}

void Dispatcher::release(const Job& job) {
  if (live_log(job.id)) end(job, [](Connection&, Job&) {});
}

void Dispatcher::end(const Job& job, const std::function<void(Connection&, Job&)>& edit) {
  const std::optional<LogTail> log = live_log(job.id);
  log_job(store_.write([&](Connection& db) {
    // The log of an attempt is worth more than that of one that never began.
    if (log && !log->text.empty()) set_job_log(db, job.id, *log);
    Job now = find_job(db, job.id).value();
    if (now.has_ended() || now.state != job.state || now.worker != job.worker) return now;
    edit(db, now);
    update_job(db, now);
    return now;
  }));
  if (WatchedProject* project = project_of(job)) ++project->changes;
  forget(job.id);
}

WatchedProject* Dispatcher::project_of(const Job& job) const {
  for (WatchedProject& project : projects_) {
    if (project.settings().name == job.project && project.has_class(job.machine_class))
      return &project;
  }
  return nullptr;
}

std::vector<Dispatcher::Activity> Dispatcher::activities() const {
  const std::scoped_lock lock{mutex_};
  return collect(std::views::values(activities_),
                 [](const Activity& one) { return Activity{one.job, {}, one.stage}; });
}

std::optional<LogTail> Dispatcher::live_log(Id job) const {
  const std::scoped_lock lock{mutex_};
  if (!activities_.contains(job)) return std::nullopt;
  return activities_.at(job).log;
}

void Dispatcher::append_log(const Job& job, std::string_view bytes) {
  const std::scoped_lock lock{mutex_};
  Activity& activity = activity_of(job);
  activity.log.append(bytes);
  follow_stages(bytes, activity.stage);
}

void Dispatcher::replace_log(const Job& job, LogTail log) {
  const std::scoped_lock lock{mutex_};
  Activity& activity = activity_of(job);
  activity.log = std::move(log);
  follow_stages(activity.log.text, activity.stage);
}

void Dispatcher::set_stage(const Job& job, std::string stage) {
  const std::scoped_lock lock{mutex_};
  activity_of(job).stage = std::move(stage);
}

void Dispatcher::forget(Id job) {
  const std::scoped_lock lock{mutex_};
  activities_.erase(job);
}

Dispatcher::Activity& Dispatcher::activity_of(const Job& job) {
  return activities_.try_emplace(job.id, Activity{job}).first->second;
}

}  // namespace perfd
