#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "perfd/driver/investigation.hpp"
#include "perfd/git/workspace.hpp"
#include "perfd/service/jobs/job_spec.hpp"

namespace perfd {

/// The job's log is the worker's standard error.
void write_log(std::string_view text);
/// Says there what the worker has moved on to.
void announce(std::string_view stage);

/// Builds and plays a job's commits, by the job's limits.
class Workbench final : public Examiner {
 public:
  Workbench(const JobSpec& spec, Repository repository);

  const Repository& repository() const { return repository_; }
  const Testbed& testbed() const { return testbed_; }
  /// Its own, or else the lender's.
  const Harness& harness_of(const std::string& commit);
  Build build(const std::string& commit);

  /// For `compare` and `verify`: the job's own two commits.
  Trial compare_as_asked();
  /// Of the first of these failures that a profile can explain, if the job has time left for it.
  std::optional<Profile> profile(const Span& step, std::span<const Change> changes);

  Trial compare(const Span& step, const Span& rules) override;
  Trial compare_for_creep(const Span& span, std::span<const CheckKey> checks) override;
  std::vector<Change> compare_narrowly(const Span& step, std::span<const Change> checks) override;
  double weigh(const Span& step, const Change& check) override;
  void play(const std::string& commit) override;

 private:
  const std::optional<Harness>& own_harness(const std::string& commit);
  /// For a commit that is compared with `other`. As in a gate, it borrows from that if it can,
  /// since two builds that play different harnesses say nothing of each other.
  const Harness& harness_of(const std::string& commit, const std::string& other);
  std::pair<Build, Build> build(const Span& step, const Monitor& monitor);
  Plan plan_by(const Span& rules);
  Trial try_and_tell(const Span& step, const Plan& plan);

  const JobSpec& spec_;
  Repository repository_;
  Workspace workspace_;
  std::map<std::string, std::optional<Harness>> harnesses_;
  Testbed testbed_;
  /// After it, a bisection keeps what it has found, and leaves the rest to another job.
  Clock::time_point search_deadline_;
  /// A job that is killed loses its verdicts, which no profile is worth.
  Clock::time_point profile_deadline_;
};

}  // namespace perfd
