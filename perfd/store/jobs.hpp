// The queue.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "perfd/store/branches.hpp"

namespace perfd {

enum class JobKind {
  /// Adds the head to the history.
  measure,
  /// Judges the head against the base.
  compare,
  /// Compares and, if a budget breaks, bisects and raises an alert.
  investigate,
  /// Compares and, if what an alert is about now passes, resolves it.
  verify
};
constexpr auto spellings_of(JobKind) {
  return std::array{"measure", "compare", "investigate", "verify"};
}

/// A job is `skipped` when newer commits have pushed its own out of reach.
enum class JobState { queued, running, done, failed, cancelled, skipped };
constexpr auto spellings_of(JobState) {
  return std::array{"queued", "running", "done", "failed", "cancelled", "skipped"};
}

/// Higher goes first. An investigation outranks new commits, or a busy branch would starve it.
namespace priority {
constexpr int backfill = 0, tip = 10, investigation = 20, by_hand = 30;
}

struct JobRequest {
  std::string project, suite;
  JobKind kind = JobKind::measure;
  /// `base` is empty for `measure`, and `branch` if the commit is on none.
  std::string branch, base, head;
  int priority = priority::backfill;
  /// Of equal priorities, the newer commit goes first, and then the older job.
  Position position = 0;
  /// 0 means the project's.
  int time_limit_s = 0;
  /// A token's name, or empty for perfd itself.
  std::string requested_by;
  /// The one to verify, or the one that it raised.
  Id alert = 0;
  /// Empty for the server's own machine.
  std::string machine_class;
};

struct Job : JobRequest {
  Id id = 0;
  JobState state = JobState::queued;
  /// How often its worker has died.
  int crashes = 0;
  Timestamp created_at = 0, started_at = 0, finished_at = 0;
  std::string error;
  Id run = 0, comparison = 0;
  /// The comparison's.
  std::string verdict;
  /// While it runs in the lab: the one worker whose reports count.
  std::string worker;
  /// While Nomad has it.
  std::string nomad_job;

  bool has_ended() const { return state != JobState::queued && state != JobState::running; }
};

struct JobFilter {
  std::string project;
  std::optional<JobState> state;
  Id before = INT64_MAX;
  std::size_t limit = 100;
};

Id add_job(Connection& db, const JobRequest& request);
/// Stores all that can change: the state, the outcome and the times.
void update_job(Connection& db, const Job& job);

std::optional<Job> find_job(const Connection& db, Id id);
/// The newest that has the same project, class, suite, kind and commits and, for `verify`, the same
/// alert.
std::optional<Job> find_equivalent(const Connection& db, const JobRequest& request);
/// Newest first.
std::vector<Job> list_jobs(const Connection& db, const JobFilter& filter);
/// Those in one state, in the order in which they would run.
std::vector<Job> jobs_in_order(const Connection& db, JobState state);
/// The first few of those, of one class.
std::vector<Job> first_jobs(const Connection& db, JobState state, const std::string& machine_class,
                            std::size_t limit);
/// Those that Nomad has been given, and any other that is running there.
std::vector<Job> jobs_in_lab(const Connection& db);
/// The classes that queued jobs ask for.
std::vector<std::string> classes_wanted(const Connection& db);
std::size_t count_jobs(const Connection& db, JobState state);

}  // namespace perfd
