#include "perfd/service/jobs/local_executor.hpp"

#include "perfd/service/jobs/worker_process.hpp"
#include "perfd/support/on_exit.hpp"

namespace perfd {

bool LocalExecutor::run_next(const std::stop_token& stop) {
  const auto first = [&](JobState state) { return store_.read(first_jobs, state, "", 1); };
  // One that is still marked as running was cut short by a crash, a shutdown or a full disk.
  for (const Job& cut_short : first(JobState::running)) dispatcher_.requeue(cut_short);
  dispatcher_.review_changes(ExecutorKind::local);
  const std::vector<Job> next = first(JobState::queued);
  if (next.empty()) return false;
  // If it was skipped, the one after it may be ready.
  if (!dispatcher_.is_ready(next[0])) {
    return store_.read(find_job, next[0].id)->has_ended();
  }

  std::stop_source interruption;
  const std::stop_callback pass_on{stop, [&] { interruption.request_stop(); }};
  {
    // Before the start, so that a cancellation finds either a queued job or one to interrupt.
    const std::scoped_lock lock{mutex_};
    current_ = next[0].id;
    interruption_ = interruption;
  }
  if (const auto assignment = dispatcher_.start(next[0].id, ""))
    run(*assignment, interruption.get_token());
  return true;
}

void LocalExecutor::run(const Dispatcher::Assignment& assignment, const std::stop_token& stop) {
  const Job& job = assignment.job;
  dispatcher_.replace_log(job, {});
  const OnExit even_on_a_full_disk{[&] { dispatcher_.forget(job.id); }};
  try {
    const auto log = [&](std::string_view bytes) { dispatcher_.append_log(job, bytes); };
    dispatcher_.finish(job, run_worker(assignment.spec, log, stop));
  } catch (const Cancelled&) {
    dispatcher_.requeue(job);
  } catch (const WorkerLost& loss) {
    dispatcher_.lose(job, loss.what());
  } catch (const DiskFull&) {
    throw;
  } catch (const std::exception& error) {
    dispatcher_.finish(job, JobResult::failed(error.what()));
  }
}

void LocalExecutor::interrupt(Id job) {
  const std::scoped_lock lock{mutex_};
  if (job == current_) interruption_.request_stop();
}

}  // namespace perfd
