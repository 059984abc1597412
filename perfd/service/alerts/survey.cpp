#include "perfd/service/alerts/survey.hpp"

#include <algorithm>
#include <bit>
#include <ctime>
#include <iterator>
#include <map>
#include <ranges>
#include <set>

#include <nlohmann/json.hpp>

#include "perfd/formats/change_json.hpp"
#include "perfd/store/alerts.hpp"
#include "perfd/store/comparisons.hpp"
#include "perfd/store/gaps.hpp"
#include "perfd/store/history.hpp"
#include "perfd/store/jobs.hpp"
#include "perfd/store/runs.hpp"
#include "perfd/support/collect.hpp"

namespace perfd {
namespace {

/// Read before the first unsettled result, since a fix may lie there.
constexpr Position settled_commits_read = 32;
/// Of the history before those, for creep to be measured from.
constexpr std::uint64_t most_samples = 128;

class RecordReader {
 public:
  /// `main` is null for the main branch itself.
  RecordReader(const Connection& db, WatchedProject& project, const Branch& branch,
               const Survey* main, SurveyFor purpose)
      : db_{db}, project_{project}, branch_{branch}, is_for_work_{purpose == SurveyFor::work} {
    record_ = {.tip = branch.tip,
               .tip_at = place_of(branch.tip),
               .baseline = place_of(branch.baseline),
               .settled = place_of(branch.settled),
               .depth = project.settings().depth,
               .is_main = main == nullptr,
               .now = std::time(nullptr)};
    if (main != nullptr) {
      const Position fork = fork_point(db, branch, main->branch).value_or(nowhere);
      if (fork > record_.baseline) record_.main_known_to = main->standing.known_to;
      record_.baseline = std::max(record_.baseline, fork);
    }
    record_.changes_of = [&db](const Job& job) -> std::vector<Change> {
      return parse_json(comparison_report(db, job.comparison)).at("changes");
    };
  }

  /// `owned` are the alerts that earlier branches have, and gains this one's.
  BranchRecord read(std::set<Id>& owned) && {
    const Position oldest = record_.baseline != nowhere ? record_.baseline : first_result();
    Position start = std::max(record_.settled, oldest);
    if (start > oldest) start = std::max(oldest, place_of_result_up_to(start));
    const Position reach = record_.tip_at - static_cast<Position>(record_.depth) + 1;
    const Position recent = std::max(start - settled_commits_read, record_.is_main ? 0 : oldest);
    const Position window = record_.is_main ? std::min(recent, reach) : recent;

    read_alerts(owned);
    read_jobs(window);
    if (const auto gap = is_for_work_ ? newest_gap(db_, branch_, oldest, window) : std::nullopt) {
      record_.unmeasured.push_back({commit_at(db_, branch_, *gap), *gap});
      std::ranges::move(jobs_on(db_, branch_, *gap, *gap), std::back_inserter(record_.jobs));
    }
    std::ranges::sort(record_.jobs, {}, &Job::id);
    read_commits(window, recent);
    read_samples(oldest, recent);
    start_from_baseline();
    read_points();
    return std::move(record_);
  }

 private:
  Position place_of(const std::string& commit) const {
    return position_of(db_, branch_, commit).value_or(nowhere);
  }

  /// Finding it reads every run, so a reader takes it from the last reconciliation. An older result
  /// that has come since has unsettled the branch.
  Position first_result() const {
    const Position known = place_of(project_.first_result(branch_.id));
    if (!is_for_work_ && known != nowhere && known <= record_.settled) return known;
    const Position found = oldest_measured(db_, branch_).value_or(record_.tip_at);
    if (is_for_work_) project_.set_first_result(branch_.id, commit_at(db_, branch_, found));
    return found;
  }

  Position place_of_result_up_to(Position place) const {
    const bool is_on_any_machine = is_measured(db_, commit_at(db_, branch_, place), branch_);
    const auto result = is_on_any_machine ? std::nullopt : result_up_to(db_, branch_, place);
    return result ? result->position : place;
  }

  void read_alerts(std::set<Id>& owned) {
    for (Alert& alert : alerts_on(db_, branch_)) {
      const Position landed = place_of(alert.landed_in);
      // The parent of a culprit inside a merge lacks what the branch had gained meanwhile.
      const bool is_direct =
          alert.kind == AlertKind::creep || alert.culprit.hash == alert.landed_in;
      const Position good =
          is_direct && place_of(alert.good) != nowhere ? place_of(alert.good) : landed - 1;
      LandedAlert one{.landed = landed,
                      .good = commit_at(db_, branch_, good),
                      .good_at = good,
                      .covers_to = std::max(landed, place_of(alert.crept_to)),
                      .fixed_at = place_of(alert.fixed_by),
                      .is_own = owned.insert(alert.id).second};
      one.alert = std::move(alert);
      record_.alerts.push_back(std::move(one));
    }
  }

  void read_jobs(Position window) {
    record_.jobs = lasting_jobs_on(db_, branch_, window);
    std::ranges::move(jobs_on(db_, branch_, window, record_.tip_at),
                      std::back_inserter(record_.jobs));
  }

  void read_commits(Position window, Position recent) {
    // A failure in another suite says nothing of this one.
    std::set<std::string> failed;
    for (const BranchJob& job : record_.jobs) {
      if (job.kind == JobKind::measure && job.state == JobState::failed) failed.insert(job.head);
    }
    for (HistoryEntry& entry : history_of(
             db_, branch_, {.machine = branch_.machine, .limit = INT64_MAX, .oldest = window})) {
      const std::string& hash = entry.commit.hash;
      if (entry.uploaded) entry.run = 0;
      if (entry.run == 0 && !is_measured(db_, hash, branch_)) {
        record_.unmeasured.push_back(
            {hash, entry.position, failed.contains(hash) ? entry.failure : ""});
      } else if (entry.position >= recent) {
        results_[entry.position] = std::move(entry);
      }
    }
  }

  void read_samples(Position oldest, Position recent) {
    std::set<Position> places{oldest};
    // At multiples of a power of two, so that they stay the same as the branch grows.
    const auto stride = static_cast<Position>(std::bit_ceil(
        static_cast<std::uint64_t>(std::max<Position>(recent - oldest, 0)) / most_samples + 1));
    for (Position place = (oldest / stride + 1) * stride; place < recent; place += stride)
      places.insert(place);
    for (const LandedAlert& one : record_.alerts) {
      if (!one.has_fix()) places.insert({one.good_at, one.covers_to});
    }
    for (const BranchJob& job : record_.jobs) {
      if (job.inquiry.kind == AlertKind::creep) places.insert(job.head_at);
    }
    // Even if only another machine has measured it.
    const std::string first = commit_at(db_, branch_, oldest);
    if (oldest < recent && is_measured(db_, first, branch_)) results_[oldest] = {{first}, oldest};
    Position from = 0;
    for (const Position place : places) {
      if (place >= recent) break;
      const HistoryRange range{branch_.machine, 1, std::exchange(from, place + 1), place, true};
      for (HistoryEntry& result : history_of(db_, branch_, range))
        results_[result.position] = std::move(result);
    }
  }

  /// What follows the baseline is held against it, by a direct comparison if it has no result.
  void start_from_baseline() {
    const Position place = record_.baseline;
    const bool has_tip_failed = !record_.unmeasured.empty() &&
                                !record_.unmeasured.back().failure.empty() &&
                                record_.unmeasured.back().position > place;
    const bool is_followed = has_tip_failed || results_.upper_bound(place) != results_.end();
    if (place == nowhere || results_.contains(place) || !is_followed) return;
    const HistoryEntry entry = history_of(db_, branch_, {.limit = 1, .newest = place}).at(0);
    const auto earlier = entry.failure.empty() ? std::nullopt : result_up_to(db_, branch_, place);
    if (earlier) results_[earlier->position] = *earlier;
    if (entry.failure.empty()) results_[place] = {entry.commit, place};
  }

  void read_points() {
    const auto entries = collect(std::views::values(results_));
    const auto hashes = collect(entries, [](const HistoryEntry& one) { return one.commit.hash; });
    std::vector<SharedConfig> configs = project_.configs().at(hashes);
    const SharedConfig lent = project_.lender().config;
    std::set<std::string> metrics{usual_metric};
    for (std::size_t index = 0; index < entries.size(); ++index) {
      if (configs[index]->text.empty()) configs[index] = lent;
      record_.results.push_back(
          {hashes[index], entries[index].position, entries[index].anchor, configs[index]});
    }
    for (const SharedConfig& config : std::set<SharedConfig>(configs.begin(), configs.end())) {
      for (const Budget& budget : config->budgets) metrics.insert(budget.metric.label());
    }
    for (const LandedAlert& one : record_.alerts) {
      for (const Change& change : one.alert.changes) {
        if (!one.has_fix()) metrics.insert(change.metric.label());
      }
    }
    for (const std::string& metric : metrics)
      record_.lines[metric] = lines_of(db_, entries, metric, any_case);
    if (!entries.empty() && entries.back().run != 0)
      read_doubt(entries.back().run, *configs.back());
  }

  /// Under a frame cap, every commit takes the same time, whatever it does.
  void read_doubt(Id run, const Config& config) {
    const auto is_on_frames = [](const Budget& one) {
      return one.is_relative() && one.metric.series == "frame_ms";
    };
    if (std::ranges::none_of(config.budgets, is_on_frames)) return;
    const std::string summary = run_summary(db_, run).value_or("");
    // Most have no such doubt, and are not worth parsing.
    if (summary.find("\"frame_cap\"") == std::string::npos) return;
    for (const Json& doubt : parse_json(summary).value("doubts", Json::array())) {
      if (doubt["kind"] == "frame_cap")
        record_.doubt = "The times cannot be believed: " + doubt["message"].get<std::string>();
    }
  }

  const Connection& db_;
  WatchedProject& project_;
  const Branch& branch_;
  bool is_for_work_;
  BranchRecord record_;
  std::map<Position, HistoryEntry> results_;
};

Survey survey(const Connection& db, WatchedProject& project, const Branch& branch,
              const Survey* main, std::set<Id>& owned, SurveyFor purpose = SurveyFor::show) {
  BranchRecord record = RecordReader{db, project, branch, main, purpose}.read(owned);
  Standing standing = standing_of(record);
  return {branch, std::move(record.alerts), std::move(standing)};
}

}  // namespace

std::vector<Survey> survey_project(const Connection& db, WatchedProject& project,
                                   SurveyFor purpose) {
  std::vector<Survey> surveys;
  std::set<Id> owned;
  for (const Branch& branch : project.branches(db)) {
    const auto main = std::ranges::find(surveys, branch.machine_class,
                                        [](const Survey& one) { return one.branch.machine_class; });
    surveys.push_back(
        survey(db, project, branch, main != surveys.end() ? &*main : nullptr, owned, purpose));
  }
  return surveys;
}

Survey survey_branch(const Connection& db, WatchedProject& project, const Branch& branch) {
  const std::vector<Branch> live = project.branches(db, branch.machine_class);
  if (branch.tip.empty()) return {branch};
  std::set<Id> owned;
  if (live.empty() || live.front().id == branch.id)
    return survey(db, project, branch, nullptr, owned);
  const Survey main = survey(db, project, live.front(), nullptr, owned);
  return survey(db, project, branch, &main, owned);
}

}  // namespace perfd
