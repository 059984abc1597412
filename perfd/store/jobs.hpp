// The queue.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "perfd/history/branch_record.hpp"
#include "perfd/store/branches.hpp"
#include "perfd/store/list_filter.hpp"

namespace perfd {

struct JobFilter {
  std::optional<JobState> state;
  std::optional<JobKind> kind;
};

Id add_job(Connection& db, const JobRequest& request);
/// Stores all that can change: the state, the outcome and the times, and whose it is.
void update_job(Connection& db, const Job& job);

std::optional<Job> find_job(const Connection& db, Id id);
/// The newest that has the same project, class, suite, kind and commits and, for `verify`, the same
/// alert.
std::optional<Job> find_equivalent(const Connection& db, const JobRequest& request);
/// Newest first.
std::vector<Job> list_jobs(const Connection& db, const ListFilter& list,
                           const JobFilter& filter = {});
/// Those that were not skipped, and whose head lies between two places of the branch, inclusive.
std::vector<BranchJob> jobs_on(const Connection& db, const Branch& branch, Position oldest,
                               Position newest);
/// Those before a place whose answers still count: verifications, and the newest tests for creep.
std::vector<BranchJob> lasting_jobs_on(const Connection& db, const Branch& branch, Position before);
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
