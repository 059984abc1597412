// The server's decisions and a worker's search, with values in memory for the store and the clock.
#pragma once

#include <map>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "perfd/history/alert_life.hpp"
#include "perfd/history/standing.hpp"
#include "tests/support/simulated_history.hpp"

namespace perfd {

class SimulatedServer {
 public:
  enum class Luck { good, fails, is_cancelled, is_too_noisy, has_a_hiccup };

  explicit SimulatedServer(const SimulatedHistory& history)
      : examiner{history}, history_{history} {}

  /// Resolves and reopens alerts, as the branch now stands.
  Standing reconcile();
  /// Runs the job that is first in the queue. Returns false if there is none.
  bool work(Luck luck = Luck::good);
  /// Works until nothing is left, letting time pass for this many waits.
  Standing settle(int waits = 0);
  void triage(Alert& alert, AlertState state);

  /// Those whose culprit the branch has.
  std::vector<const Alert*> live_alerts() const;
  /// As `kind culprit state`.
  std::vector<std::string> describe_alerts() const;
  std::size_t count_jobs(JobKind kind) const { return std::ranges::count(jobs, kind, &Job::kind); }

  SimulatedExaminer examiner;
  std::size_t depth = 50;
  /// Of each point, as a fraction.
  double noise = 0;
  std::mt19937 random;
  Timestamp now = 1;
  std::string baseline;

  /// By commit and scene.
  std::map<std::string, std::map<std::string, Point>> results;
  std::vector<Job> jobs;
  std::vector<Alert> alerts;
  /// How many times each alert has been announced as raised.
  std::map<Id, int> notifications;

 private:
  BranchRecord record() const;
  Position place_of(const std::string& commit) const;
  Position landing_of(const Alert& alert) const;
  void measure(const Job& job);
  void run_investigation(Job& job);
  void verify(Job& job);
  void raise(Alert found);

  const SimulatedHistory& history_;
  /// The branch as it was last seen.
  Chain followed_;
  Position settled_ = nowhere;
  std::set<std::string> failures_;
  std::map<Id, std::set<std::string>> landings_;
  std::map<Id, std::vector<Change>> comparisons_;
};

}  // namespace perfd
