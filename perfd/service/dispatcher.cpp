#include "perfd/service/dispatcher.hpp"

#include <algorithm>

#include "perfd/core/spelling.hpp"
#include "perfd/core/text.hpp"
#include "perfd/service/on_exit.hpp"
#include "perfd/service/outcome.hpp"
#include "perfd/service/review.hpp"

namespace perfd {
namespace {

constexpr int most_crashes = 3;
constexpr std::size_t kept_log_bytes = std::size_t{256} << 10U;
constexpr std::uintmax_t least_free_mib = 8;

void fail_job(Connection& db, Job& job, const std::string& why) {
  job.state = JobState::failed;
  job.error = why;
  // A limit that somebody has lowered says nothing about the commit.
  if (job.kind == JobKind::measure && job.time_limit_s == 0) set_failure(db, job.head, why);
}

/// Any that is still marked as running was cut short by a crash, a shutdown or a full disk.
std::optional<Job> next_job(const Connection& db) {
  for (const JobState state : {JobState::running, JobState::queued}) {
    if (const std::vector<Job> first = jobs_in_turn(db, state, 1); !first.empty()) return first[0];
  }
  return std::nullopt;
}

}  // namespace

bool Dispatcher::run_next(const std::stop_token& stop) {
  for (Follower& project : projects_) {
    const unsigned changes = project.changes;
    if (changes == project.changes_reviewed) continue;
    try {
      review(store_, settings_, project);
    } catch (const DiskFull&) {
      throw;
    } catch (const Error& error) {
      log_event(Severity::error, "review.failed", {{"why", error.what()}});
    }
    project.changes_reviewed = changes;
  }

  const std::optional<Job> job = store_.read(next_job);
  if (!job) return false;
  require_room();
  const auto project = std::ranges::find(projects_, job->project,
                                         [](const Follower& one) { return one.settings().name; });
  if (project != projects_.end() && !project->has_tried_to_follow) return false;
  std::stop_source interruption;
  const std::stop_callback pass_on{stop, [&] { interruption.request_stop(); }};
  const auto show = [&](std::optional<Activity> activity) {
    const std::scoped_lock lock{mutex_};
    activity_ = std::move(activity);
    interruption_ = interruption;
  };
  // Before the claim, so that a cancellation finds either a queued job or one to interrupt.
  show(Activity{*job});
  const OnExit on_leaving{[&] { show(std::nullopt); }};

  const bool claimed = store_.write([&](Connection& db) {
    Job now = find_job(db, job->id).value();
    if (now.state != job->state) return false;
    const bool was_cut_short = now.state == JobState::running;
    now.state = was_cut_short ? JobState::queued : JobState::running;
    if (project == projects_.end()) now.state = JobState::skipped;
    update_job(db, now);
    return now.state == JobState::running;
  });
  if (claimed) run(*project, *job, interruption.get_token());
  return true;
}

void Dispatcher::run(Follower& project, const Job& job, const std::stop_token& stop) {
  const JobOrder order =
      store_.read([&](const Connection& db) { return order_for(db, project, job); });
  try {
    const JobResult result =
        executor_.execute(order, [this](auto bytes) { append_log(bytes); }, stop);
    if (!result.failure.empty()) throw Error{"{}", result.failure};
    const auto record = prepare_outcome(store_, settings_, project, job, result);
    end(job, [&](Connection& db, Job& ended) {
      ended.state = JobState::done;
      ended.error.clear();
      record(db, ended);
    });
  } catch (const DiskFull&) {
    throw;
  } catch (const Cancelled&) {
    end(job, [](Connection&, Job& ended) { ended.state = JobState::queued; });
  } catch (const WorkerLost& loss) {
    require_room();
    end(job, [&](Connection& db, Job& ended) {
      ended.state = JobState::queued;
      ended.error = loss.what();
      if (++ended.crashes >= most_crashes) fail_job(db, ended, loss.what());
    });
  } catch (const std::exception& error) {
    // A build that ran out of room is not the commit's fault.
    require_room();
    end(job, [&](Connection& db, Job& ended) { fail_job(db, ended, error.what()); });
  }
  ++project.changes;
}

void Dispatcher::end(const Job& job, const std::function<void(Connection&, Job&)>& edit) {
  const JobLog log = activity().value().log;
  const Job ended = store_.write([&](Connection& db) {
    set_job_log(db, job.id, log);
    Job now = find_job(db, job.id).value();
    if (now.state != JobState::running) return now;
    edit(db, now);
    update_job(db, now);
    return now;
  });
  const auto id_text = [](Id id) { return id != 0 ? std::to_string(id) : ""; };
  log_event(ended.error.empty() ? Severity::info : Severity::error,
            fmt::format("job.{}", spelling(ended.state)),
            {{"job", id_text(job.id)},
             {"project", job.project},
             {"kind", spelling(job.kind)},
             {"commit", short_hash(job.head)},
             {"run", id_text(ended.run)},
             {"alert", id_text(ended.alert)},
             {"why", ended.error}});
}

void Dispatcher::require_room() const {
  if (std::filesystem::space(settings_.data).available >> 20U >= least_free_mib) return;
  throw DiskFull{
      "the disk that holds the data folder is full (under {} MiB are free); jobs wait "
      "until there is room",
      least_free_mib};
}

void Dispatcher::append_log(std::string_view bytes) {
  const std::scoped_lock lock{mutex_};
  JobLog& log = activity_->log;
  log.text += bytes;
  if (log.text.size() > 2 * kept_log_bytes) {
    log.skipped_bytes += log.text.size() - kept_log_bytes;
    log.text.erase(0, log.text.size() - kept_log_bytes);
  }
  for (const std::string& line : split_records(bytes, '\n')) {
    if (line.starts_with(stage_marker)) {
      activity_->stage = abridged(line.substr(stage_marker.size()), 200);
    }
  }
}

std::optional<Dispatcher::Activity> Dispatcher::activity() const {
  const std::scoped_lock lock{mutex_};
  return activity_;
}

void Dispatcher::interrupt(Id job) {
  const std::scoped_lock lock{mutex_};
  if (activity_ && activity_->job.id == job) interruption_.request_stop();
}

}  // namespace perfd
