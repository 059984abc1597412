#include "perfd/service/alerts/review.hpp"

#include <algorithm>
#include <set>

#include "perfd/history/alert_life.hpp"
#include "perfd/history/suspects.hpp"
#include "perfd/service/notify/notifier.hpp"
#include "perfd/store/alerts.hpp"
#include "perfd/store/history.hpp"
#include "perfd/store/jobs.hpp"
#include "perfd/support/collect.hpp"

namespace perfd {
namespace {

constexpr std::size_t reviewed_results = 200;

class BranchReview {
 public:
  BranchReview(const Connection& db, WatchedProject& project, const Branch& branch)
      : db_{db},
        project_{project},
        branch_{branch},
        results_{newest_results(db, branch, reviewed_results)},
        queue_{jobs_in_order(db, JobState::queued)} {
    std::ranges::move(jobs_in_order(db, JobState::running), std::back_inserter(queue_));
    std::erase_if(queue_, [&](const Job& job) {
      return job.project != branch.project || job.machine_class != branch.machine_class;
    });
  }

  std::optional<JobRequest> next_investigation() const {
    // One at a time, as what it finds may explain the other suspicions.
    if (std::ranges::count(queue_, JobKind::investigate, &Job::kind) > 0) return std::nullopt;
    for (const auto [good, bad] : suspicions()) {
      if (has_alert_between(db_, branch_, results_[good].position, results_[bad].position))
        continue;
      JobRequest request =
          comparing(JobKind::investigate, results_[good].commit.hash, results_[bad]);
      if (!find_equivalent(db_, request)) return request;
    }
    return std::nullopt;
  }

  std::optional<JobRequest> verification(const Alert& alert) const {
    const Position landed = position_of(db_, branch_, alert.landed_in).value();
    const std::span<const HistoryEntry> since = results_from(landed + 1);
    const std::vector<std::size_t> fixed = fixed_results(alert);
    // The fix itself may be among the commits that are still to be measured.
    const auto is_in_between = [&](const Job& job) {
      return job.kind == JobKind::measure && job.position > landed &&
             job.position < since[fixed[0]].position;
    };
    if (fixed.empty() || std::ranges::any_of(queue_, is_in_between)) return std::nullopt;
    JobRequest request;
    const auto next = next_to_verify(fixed, [&](std::size_t index) {
      request = comparing(JobKind::verify, alert.good, since[index]);
      request.alert = alert.id;
      const std::optional<Job> earlier = find_equivalent(db_, request);
      if (!earlier) return Verification::not_tried;
      return earlier->has_ended() ? Verification::ended : Verification::under_way;
    });
    return next ? std::optional{request} : std::nullopt;
  }

  /// Its fix was on another branch, or a force-push has taken it away.
  bool is_back(const Alert& alert) const {
    return !position_of(db_, branch_, alert.fixed_by) && !results_.empty() &&
           results_.back().commit.hash == branch_.tip && fixed_results(alert).empty();
  }

 private:
  JobRequest comparing(JobKind kind, const std::string& base, const HistoryEntry& head) const {
    return {.project = branch_.project,
            .suite = branch_.suite,
            .kind = kind,
            .branch = branch_.name,
            .base = base,
            .head = head.commit.hash,
            .priority = priority::investigation,
            .machine_class = branch_.machine_class};
  }

  /// Each step by the budgets from before it, so that a commit cannot loosen its own.
  std::vector<Suspicion> suspicions() const {
    const auto commits = collect(results_, [](auto& one) { return one.commit.hash; });
    const std::vector<SharedConfig> configs = project_.configs().at(commits);
    std::vector<Suspicion> found;
    for (const SharedConfig& config : std::set<SharedConfig>(configs.begin(), configs.end())) {
      for (const Budget& budget : config->budgets) {
        const auto covered = std::bind_front(covers_line, std::cref(budget));
        for (const auto& [subject, line] :
             lines_of(db_, results_, budget.metric.label(), covered)) {
          for (const Suspicion& one : find_suspicions(line, budget)) {
            if (configs[one.good] == config) found.push_back(one);
          }
        }
      }
    }
    // The narrowest needs the least bisecting, and its alert then answers for the wider ones.
    std::ranges::sort(found, {}, [](const Suspicion& one) {
      return std::pair{one.bad - one.good, SIZE_MAX - one.bad};
    });
    return found;
  }

  std::span<const HistoryEntry> results_from(Position place) const {
    return {std::ranges::lower_bound(results_, place, {}, &HistoryEntry::position), results_.end()};
  }

  /// As indexes into the results since the culprit.
  std::vector<std::size_t> fixed_results(const Alert& alert) const {
    const Position landed = position_of(db_, branch_, alert.landed_in).value();
    const std::span<const HistoryEntry> since = results_from(landed + 1);
    return seemingly_fixed(
        alert, project_.configs().at(alert.good)->budgets, since.size(), [&](const Change& broken) {
          return CheckHistory{level_before(alert, landed, broken), line_of(broken, since)};
        });
  }

  Line line_of(const Change& check, std::span<const HistoryEntry> entries) const {
    Line line = lines_of(db_, entries, check.metric.label(),
                         [&](const Case& one) { return one == check.subject; })[check.subject];
    line.resize(entries.size());
    return line;
  }

  /// The steady value just before the culprit. If that commit was skipped, it is worked back from
  /// the first result after it.
  std::optional<double> level_before(const Alert& alert, Position landed,
                                     const Change& broken) const {
    const auto point_in = [&](const HistoryEntry& result) {
      return line_of(broken, {&result, 1})[0];
    };
    const Position good = position_of(db_, branch_, alert.good).value_or(landed - 1);
    if (const auto own = result_up_to(db_, branch_, good); own && own->position == good) {
      if (const auto point = point_in(*own)) return point->steady;
    }
    const std::span<const HistoryEntry> later = results_from(landed);
    const bool is_this_machine = result_up_to(db_, branch_, landed).has_value();
    const auto after = is_this_machine && !later.empty() ? point_in(later[0]) : std::nullopt;
    if (!after) return std::nullopt;
    const std::optional<double> change = broken.relative(broken.delta);
    return change && *change != -1 ? after->steady / (1 + *change) : broken.base.value_or(0);
  }

  const Connection& db_;
  WatchedProject& project_;
  const Branch& branch_;
  std::vector<HistoryEntry> results_;
  /// The jobs of its project and class that have not ended.
  std::vector<Job> queue_;
};

}  // namespace

void review(Store& store, const ServerSettings& settings, WatchedProject& project) {
  // An alert answers to the first branch that has it, so that a fix elsewhere does not close it.
  std::set<Id> alerts_seen;
  for (const Branch& branch :
       store.read([&](const Connection& db) { return project.branches(db); })) {
    std::vector<JobRequest> requests;
    std::vector<Alert> returned;
    store.read([&](const Connection& db) {
      const BranchReview reading{db, project, branch};
      if (auto request = reading.next_investigation()) requests.push_back(*request);
      for (const Alert& alert : alerts_on(db, branch)) {
        if (!alerts_seen.insert(alert.id).second) continue;
        if (alert.state == AlertState::resolved && reading.is_back(alert))
          returned.push_back(alert);
        if (!alert.awaits_fix()) continue;
        if (auto request = reading.verification(alert)) requests.push_back(*request);
      }
    });
    if (requests.empty() && returned.empty()) continue;
    store.write([&](Connection& db) {
      for (const JobRequest& request : requests) add_job(db, request);
      for (Alert& alert : returned) {
        reopen(alert, branch.name);
        update_alert(db, alert);
        notify(db, settings, "alert.raised", alert.id);
      }
    });
  }
}

}  // namespace perfd
