#include "perfd/service/alerts/borrowed_results.hpp"

#include "perfd/service/log.hpp"
#include "perfd/store/borrowings.hpp"
#include "perfd/store/history.hpp"
#include "perfd/store/jobs.hpp"
#include "perfd/store/runs.hpp"

namespace perfd {
namespace {

/// A job that somebody has asked for stays in the queue, even if its commit is beyond `depth`.
constexpr const char* renewal_requester = "a new harness";

/// Sees that a commit has either a result or a job on its way, and not both.
void queue_unless_measured(Connection& db, const Job& last) {
  std::optional<Job> same = find_equivalent(db, last);
  const bool is_coming = same && !same->has_ended();
  if (is_measured(db, last.head, {.suite = last.suite, .machine_class = last.machine_class})) {
    if (!is_coming || same->state != JobState::queued || same->requested_by != renewal_requester)
      return;
    same->state = JobState::skipped;
    update_job(db, *same);
  } else if (!is_coming) {
    JobRequest again = last;
    again.priority = priority::idle;
    again.time_limit_s = 0;
    again.requested_by = renewal_requester;
    add_job(db, again);
  }
}

}  // namespace

void renew_borrowed_results(Store& store, const WatchedProject& project) {
  const ProjectSettings& settings = project.settings();
  const std::string harness = project.lender().digest;
  if (harness.empty() || store.read(borrowings_at_odds_with, settings.name, harness).empty())
    return;
  store.write([&](Connection& db) {
    std::vector<Job> jobs;
    for (Borrowing borrowing : borrowings_at_odds_with(db, settings.name, harness)) {
      borrowing.is_withdrawn = !borrowing.is_withdrawn;
      set_borrowing(db, borrowing);
      const Job& job = jobs.emplace_back(find_job(db, borrowing.job).value());
      if (job.run != 0) set_excluded(db, job.run, borrowing.is_withdrawn);
      set_failure(db, job.head, job.machine_class, "");
      unsettle(db, job.head, job.machine_class);
    }
    for (const Job& job : jobs) {
      if (job.suite == settings.suite) queue_unless_measured(db, job);
    }
    log_event(Severity::info, "harness.changed",
              {{"project", settings.name}, {"jobs", std::to_string(jobs.size())}});
  });
}

}  // namespace perfd
