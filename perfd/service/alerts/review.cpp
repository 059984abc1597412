#include "perfd/service/alerts/review.hpp"

#include <algorithm>
#include <set>

#include <nlohmann/json.hpp>

#include "perfd/formats/run_file.hpp"
#include "perfd/history/suspects.hpp"
#include "perfd/service/documents.hpp"
#include "perfd/service/notify/notifier.hpp"
#include "perfd/store/history.hpp"
#include "perfd/verdict/budget_rule.hpp"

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
    const std::vector<std::size_t> fixed = seemingly_fixed(alert);
    if (fixed.empty()) return std::nullopt;
    // The fix itself may be among the commits that are still to be measured.
    const Position landed = position_of(db_, branch_, alert.landed_in).value();
    const auto is_in_between = [&](const Job& job) {
      return job.kind == JobKind::measure && job.position > landed &&
             job.position < results_[fixed[0]].position;
    };
    if (std::ranges::any_of(queue_, is_in_between)) return std::nullopt;
    // Where the comparison keeps disagreeing with the history, it is asked ever more rarely.
    for (std::size_t number = 1; number <= fixed.size(); number *= 2) {
      JobRequest request = comparing(JobKind::verify, alert.good, results_[fixed[number - 1]]);
      request.alert = alert.id;
      const std::optional<Job> earlier = find_equivalent(db_, request);
      if (!earlier) return request;
      if (!earlier->has_ended()) break;
    }
    return std::nullopt;
  }

  /// Its fix was on another branch, or a force-push has taken it away.
  bool is_back(const Alert& alert) const {
    return !position_of(db_, branch_, alert.fixed_by) && !results_.empty() &&
           results_.back().commit.hash == branch_.tip && seemingly_fixed(alert).empty();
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
    std::vector<std::string> commits(results_.size());
    std::ranges::transform(results_, commits.begin(), [](auto& one) { return one.commit.hash; });
    std::map<SharedConfig, std::set<std::size_t>> judged_by;
    for (std::size_t index = 0; const SharedConfig& config : project_.config_at(commits)) {
      judged_by[config].insert(index++);
    }
    std::vector<Suspicion> found;
    for (const auto& [config, indexes] : judged_by) {
      for (const Budget& budget : config->budgets) {
        const auto covered = std::bind_front(covers_line, std::cref(budget));
        for (const auto& [subject, line] :
             lines_of(db_, results_, budget.metric.label(), covered)) {
          for (const Suspicion& one : find_suspicions(line, budget)) {
            if (indexes.contains(one.good)) found.push_back(one);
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

  /// The results after the culprit in which nothing that the alert is about looks broken. What the
  /// history cannot show, as on a new machine, is left for the comparison to decide.
  std::vector<std::size_t> seemingly_fixed(const Alert& alert) const {
    const Position landed = position_of(db_, branch_, alert.landed_in).value();
    std::vector<std::size_t> fixed;
    for (std::size_t index = 0; index < results_.size(); ++index) {
      if (results_[index].position > landed) fixed.push_back(index);
    }
    const SharedConfig config = project_.config_at(alert.good);
    const Json changes = parse_json(alert.evidence)["changes"];
    for (const Json& change : changes) {
      if (fixed.empty()) break;
      const Line line = line_of(change, results_);
      const std::optional<double> good = level_before(alert, landed, change);
      for (const Budget& budget : config->budgets) {
        if (!good || budget.metric != metric_of_change(change) ||
            !covers_line(budget, read_case_fields(change)))
          continue;
        // One noisy point can be past a tight budget, though most of the increase has gone.
        const double half_way = *good * (1 + forgivable_increase(change));
        std::erase_if(fixed, [&](std::size_t index) {
          if (!line[index] || !allowance_of(budget, good).is_broken_by(line[index]->steady))
            return false;
          return !budget.is_relative() ||
                 budget.direction() * (line[index]->steady - half_way) >= 0;
        });
      }
    }
    return fixed;
  }

  Line line_of(const Json& change, std::span<const HistoryEntry> entries) const {
    const Case subject = read_case_fields(change);
    Line line = lines_of(db_, entries, metric_of_change(change).label(),
                         [&](const Case& one) { return one == subject; })[subject];
    line.resize(entries.size());
    return line;
  }

  /// The steady value just before the culprit. If that commit was skipped, it is worked back from
  /// the first result after it.
  std::optional<double> level_before(const Alert& alert, Position landed,
                                     const Json& change) const {
    const auto level_at = [&](Position position) -> std::optional<double> {
      const Line line =
          line_of(change, history_of(db_, branch_, {branch_.machine, 1, position, position, true}));
      return line.empty() || !line[0] ? std::nullopt : std::optional{line[0]->steady};
    };
    if (const auto own = level_at(position_of(db_, branch_, alert.good).value_or(landed - 1)))
      return own;
    const auto next = std::ranges::lower_bound(results_, landed, {}, &HistoryEntry::position);
    const bool is_this_machine =
        !history_of(db_, branch_, {branch_.machine, 1, 0, landed, true}).empty();
    const std::optional<double> after =
        is_this_machine && next != results_.end() ? level_at(next->position) : std::nullopt;
    if (!after) return std::nullopt;
    return change["change"].is_number() ? *after / (1 + change["change"].get<double>()) : 0;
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
        alert.state = AlertState::open;
        alert.branch = branch.name;
        alert.fixed_by.clear();
        update_alert(db, alert);
        notify(db, settings, "alert.raised", alert.id);
      }
    });
  }
}

}  // namespace perfd
