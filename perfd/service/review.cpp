#include "perfd/service/review.hpp"

#include <algorithm>
#include <set>

#include <nlohmann/json.hpp>

#include "perfd/core/suspects.hpp"
#include "perfd/formats/run_file.hpp"
#include "perfd/runner/workspace.hpp"
#include "perfd/service/documents.hpp"
#include "perfd/store/history.hpp"

namespace perfd {
namespace {

constexpr std::size_t results_reviewed = 200;

class BranchReview {
 public:
  BranchReview(const Connection& db, const Branch& branch, std::span<const Budget> budgets)
      : db_{db},
        branch_{branch},
        budgets_{budgets},
        results_{results({.limit = results_reviewed})} {}

  std::optional<JobRequest> next_investigation() const {
    std::vector<Suspicion> suspicions;
    for (const Budget& budget : budgets_) {
      const auto covered = [&](const Case& subject) {
        // A ladder's line has no rung of its own.
        return budget.covers(budget.metric.is_per_ladder() ? Case{subject.scene, subject.size, 0}
                                                           : subject);
      };
      for (const auto& [subject, line] : lines_of(db_, results_, budget.metric.label(), covered)) {
        std::ranges::copy(find_suspicions(line, budget), std::back_inserter(suspicions));
      }
    }
    // The narrowest needs the least bisecting, and its alert then answers for the wider ones.
    std::ranges::sort(suspicions, {}, [](const Suspicion& one) {
      return std::pair{one.bad - one.good, SIZE_MAX - one.bad};
    });
    for (const auto [good, bad] : suspicions) {
      if (has_alert_between(db_, branch_, results_[good].position, results_[bad].position))
        continue;
      JobRequest request =
          comparing(JobKind::investigate, results_[good].commit.hash, results_[bad]);
      if (!find_like(db_, request)) return request;
    }
    return std::nullopt;
  }

  std::optional<JobRequest> verification(const Alert& alert) const {
    const Position landed = position_of(db_, branch_, alert.landed_in).value();
    std::vector<HistoryEntry> entries = results({.limit = 1, .newest = landed - 1});
    if (entries.empty()) return std::nullopt;
    std::ranges::copy_if(results_, std::back_inserter(entries),
                         [&](const HistoryEntry& entry) { return entry.position > landed; });

    const std::size_t first_fixed = start_of_recovery(alert, entries);
    if (first_fixed == entries.size()) return std::nullopt;
    // The fix itself may be among the commits that are still to be measured.
    const auto is_in_the_gap = [&](const Job& job) {
      return job.kind == JobKind::measure && job.project == branch_.project &&
             job.branch == branch_.name && job.position > entries[first_fixed - 1].position &&
             job.position > landed && job.position < entries[first_fixed].position;
    };
    if (std::ranges::any_of(jobs_in_turn(db_, JobState::queued), is_in_the_gap))
      return std::nullopt;
    // If the comparison disagrees with the history, the next commit gets another try.
    for (const std::size_t index : {first_fixed, entries.size() - 1}) {
      JobRequest request = comparing(JobKind::verify, alert.good, entries[index]);
      request.alert = alert.id;
      const std::optional<Job> earlier = find_like(db_, request);
      if (!earlier) return request;
      if (earlier->state == JobState::queued) break;
    }
    return std::nullopt;
  }

 private:
  std::vector<HistoryEntry> results(HistoryRange range) const {
    range.machine = branch_.machine;
    range.results_only = true;
    return history_of(db_, branch_, range);
  }

  JobRequest comparing(JobKind kind, const std::string& base, const HistoryEntry& head) const {
    return {branch_.project, kind, branch_.name, base, head.commit.hash, priority::investigation};
  }

  /// The entry from which on all that the alert is about is back in budget against entry 0. Past
  /// the last if there is none.
  std::size_t start_of_recovery(const Alert& alert, std::span<const HistoryEntry> entries) const {
    std::size_t start = 1;
    const Json changes = parse_json(alert.evidence)["changes"];
    for (const Json& change : changes) {
      const Metric metric = metric_of_change(change);
      const Case subject = read_case_fields(change);
      const Case covered = metric.is_per_ladder() ? Case{subject.scene, subject.size, 0} : subject;
      const auto is_subject = [&](const Case& one) { return one == subject; };
      for (const auto& [same, line] : lines_of(db_, entries, metric.label(), is_subject)) {
        for (std::size_t index = start; line[0] && index < line.size(); ++index) {
          const auto is_broken = [&](const Budget& budget) {
            return budget.metric == metric && budget.covers(covered) &&
                   breaks(budget, line[0]->steady, line[index]->steady);
          };
          if (!line[index] || std::ranges::any_of(budgets_, is_broken)) start = index + 1;
        }
      }
    }
    return start;
  }

  const Connection& db_;
  const Branch& branch_;
  std::span<const Budget> budgets_;
  std::vector<HistoryEntry> results_;
};

/// Those of the newest result, whose perf.toml is known to be valid.
std::vector<Budget> budgets_of(const Store& store, const Follower& project, const Branch& branch) {
  const std::vector<HistoryEntry> newest = store.read([&](const Connection& db) {
    return history_of(db, branch, {.machine = branch.machine, .limit = 1, .results_only = true});
  });
  if (newest.empty()) return {};
  return config_at(project.clone(), newest[0].commit.hash).value_or(Config{}).budgets;
}

}  // namespace

void review(Store& store, const Follower& project) {
  // An alert answers to the first branch that has it, so that a fix elsewhere does not close it.
  std::set<Id> alerts_seen;
  for (const Branch& branch :
       store.read([&](const Connection& db) { return project.branches(db); })) {
    const std::vector<Budget> budgets = budgets_of(store, project, branch);
    std::vector<JobRequest> requests;
    store.read([&](const Connection& db) {
      const BranchReview reading{db, branch, budgets};
      // One at a time, as what it finds may explain the other suspicions.
      const bool is_busy =
          std::ranges::any_of(jobs_in_turn(db, JobState::queued), [&](const Job& job) {
            return job.kind == JobKind::investigate && job.project == branch.project;
          });
      if (auto request = is_busy ? std::nullopt : reading.next_investigation()) {
        requests.push_back(*request);
      }
      for (const Alert& alert : unfixed_alerts(db, branch)) {
        if (!alerts_seen.insert(alert.id).second) continue;
        if (auto request = reading.verification(alert)) requests.push_back(*request);
      }
    });
    for (const JobRequest& request : requests) {
      store.write([&](Connection& db) { add_job(db, request); });
    }
  }
}

}  // namespace perfd
