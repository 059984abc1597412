#include "perfd/service/lab/nomad_executor.hpp"

#include <algorithm>
#include <utility>

#include "perfd/service/lab/node.hpp"
#include "perfd/store/placements.hpp"
#include "perfd/support/log_tail.hpp"

namespace perfd {
namespace {

/// Nomad's own default is 50.
int nomad_priority_of(const Job& job) {
  return 50 + job.priority / 2;
}

}  // namespace

void NomadExecutor::synchronize() {
  dispatcher_.review_changes(ExecutorKind::nomad);
  std::string problem;
  const auto attempt = [&](const auto& step) {
    try {
      step();
    } catch (const Error& error) {
      if (problem.empty()) problem = error.what();
    }
  };

  std::map<std::string, std::vector<int>> placed;
  for (const Job& job : store_.read(jobs_in_lab)) {
    bool is_placed = true;
    attempt([&] { is_placed = follow(job); });
    if (job.state == JobState::queued && job.crashes == 0 && !job.error.empty() && problem.empty())
      problem = fmt::format("no worker of the class {} gets through to perfd: {}",
                            job.machine_class, job.error);
    if (is_placed) placed[job.machine_class].push_back(job.priority);
  }
  for (const std::string& machine_class : store_.read(classes_wanted))
    attempt([&] { dispatch_queued(machine_class, placed[machine_class]); });
  if (!problem.empty()) throw Error{"{}", problem};
}

bool NomadExecutor::follow(const Job& job) {
  if (job.nomad_job.empty()) {
    // We died between handing it over and noting that, so its token is gone.
    access_.revoke_for_job(job.id);
    dispatcher_.requeue(job);
    return false;
  }
  if (!job.has_ended()) {
    if (!dispatcher_.is_ready(job)) return true;
    const Nomad::Progress progress = nomad_.progress_of(job.nomad_job);
    if (progress == Nomad::Progress::waiting && job.state == JobState::running)
      dispatcher_.set_stage(job, "waiting for another node");
    if (progress != Nomad::Progress::over) return true;
    const LogTail log = dispatcher_.live_log(job.id).value_or(LogTail{});
    const std::string why = fmt::format("Nomad gave the job up ({}){}",
                                        nomad_.failure_reason(job.nomad_job), log.excerpt());
    const std::scoped_lock lock{assignment_mutex_};
    // One that no worker has even asked for says that the class is set up wrongly.
    job.state == JobState::queued ? dispatcher_.requeue(job, why) : dispatcher_.lose(job, why);
  }
  access_.revoke_for_job(job.id);
  {
    const std::scoped_lock lock{assignment_mutex_};
    dispatcher_.release(job);
  }
  nomad_.stop(job.nomad_job);
  store_.write([&](Connection& db) { remove_placement(db, job.id); });
  return false;
}

void NomadExecutor::dispatch_queued(const std::string& machine_class, std::vector<int> placed) {
  const std::string parent = "perfd-" + machine_class;
  for (const Job& job : store_.read(first_jobs, JobState::queued, machine_class, jobs_per_class_)) {
    // Other branches' jobs and idle work must not take the places that the main branch needs.
    const auto is_rival = [&](int other) {
      return other >= std::min(job.priority, priority::backfill);
    };
    if (std::cmp_greater_equal(std::ranges::count_if(placed, is_rival), jobs_per_class_)) return;
    if (!job.nomad_job.empty() || !dispatcher_.is_ready(job)) continue;
    const Access::NewToken token = access_.create_for_job(job.id);
    try {
      const Placement placement{
          job.id,
          nomad_.dispatch(parent, fmt::format("job{}", job.id),
                          to_text(Ticket{job.id, token.secret}), nomad_priority_of(job)),
          token.digest};
      store_.write([&](Connection& db) { add_placement(db, placement); });
    } catch (const std::exception& error) {
      access_.revoke_for_job(job.id);
      throw Error{"cannot dispatch {}: {}", parent, error.what()};
    }
    placed.push_back(job.priority);
  }
}

std::optional<JobSpec> NomadExecutor::start(Id id, const std::string& worker) {
  const std::scoped_lock lock{assignment_mutex_};
  const std::optional<Dispatcher::Assignment> assignment = dispatcher_.start(id, worker);
  if (!assignment) return std::nullopt;
  dispatcher_.replace_log(assignment->job, {});
  dispatcher_.set_stage(assignment->job, "starting");
  return assignment->spec;
}

bool NomadExecutor::report(Id id, const std::string& worker, LogTail log,
                           const std::optional<JobResult>& result) {
  const std::scoped_lock lock{assignment_mutex_};
  const Job job = store_.read(find_job, id).value();
  if (job.state != JobState::running || job.worker != worker) return false;
  dispatcher_.replace_log(job, std::move(log));
  if (result) dispatcher_.finish(job, *result);
  return true;
}

}  // namespace perfd
