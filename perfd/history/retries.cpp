#include "perfd/history/retries.hpp"

#include <algorithm>

namespace perfd {
namespace {

constexpr Timestamp first_wait_s = 15, longest_wait_s = Timestamp{24} * 3600;
/// After more, a busy branch would spend its time on a job that cannot be done.
constexpr int most_failures_for_early_retry = 5;

/// A comparison that is asked again of a newer head carries on the same count.
bool is_attempt_at(const JobRequest& request, const BranchJob& job) {
  if (job.state == JobState::skipped) return false;
  if (!job.has_ended()) return job.is_same_as(request);
  if (request.kind == JobKind::measure)
    return job.is_same_as(request) && job.requested_by.empty() && job.state != JobState::done;
  return job.is_same_as(request) || (request.kind == JobKind::investigate &&
                                     job.is_akin_to(request) && job.answer == Answer::none);
}

/// A sign that things have changed since a job: a new tip, or proof that the old one plays.
bool has_news_since(const BranchRecord& record, const BranchJob& attempt) {
  const auto is_of_tip = [&](const BranchJob& job) {
    return job.kind == JobKind::measure && job.head == record.tip;
  };
  const auto first = std::ranges::find_if(record.jobs, is_of_tip);
  if (first != record.jobs.end() && first->id > attempt.id) return true;
  return is_of_tip(attempt) && std::ranges::any_of(record.jobs, [&](const BranchJob& job) {
           return job.id > attempt.id && job.inquiry.kind == AlertKind::broken &&
                  job.answer == Answer::clear;
         });
}

}  // namespace

Timestamp wait_after(int failures) {
  if (failures < 2) return 0;
  constexpr int most_steps = 8;
  return std::min(longest_wait_s, first_wait_s << (2 * std::min(failures - 2, most_steps)));
}

std::vector<const BranchJob*> failures_to_measure(const BranchRecord& record,
                                                  const std::string& commit) {
  std::vector<const BranchJob*> failures;
  for (const BranchJob& job : record.jobs) {
    if (job.kind == JobKind::measure && job.state == JobState::failed && job.head == commit)
      failures.push_back(&job);
  }
  return failures;
}

Attempts attempts_at(const BranchRecord& record, const JobRequest& request) {
  Attempts attempts;
  int failures = 0;
  for (const BranchJob& job : record.jobs) {
    if (!is_attempt_at(request, job)) continue;
    attempts.last = &job;
    if (!job.has_ended()) return attempts;
    ++failures;
  }
  if (failures == 0) return attempts;
  const BranchJob& last = *attempts.last;
  // The second try of a tip that fails is the search for the commit that broke it.
  if (last.kind == JobKind::measure && last.head == record.tip && last.state == JobState::failed)
    ++failures;
  attempts.goes_last = last.state == JobState::cancelled ||
                       (last.kind == JobKind::measure && !has_news_since(record, last));
  const Timestamp due = last.finished_at + wait_after(failures);
  if (due > record.now && wait_after(failures) > 0 &&
      (failures > most_failures_for_early_retry || !has_news_since(record, last)))
    attempts.retry_at = due;
  return attempts;
}

}  // namespace perfd
