#include "perfd/service/jobs/outcome.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "perfd/formats/change_json.hpp"
#include "perfd/formats/run_file.hpp"
#include "perfd/history/alert_life.hpp"
#include "perfd/model/summary.hpp"
#include "perfd/service/notify/notifier.hpp"
#include "perfd/store/alerts.hpp"
#include "perfd/store/history.hpp"
#include "perfd/store/runs.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

using Recording = std::function<void(Connection&, Job&)>;

/// The job's own, or for a commit that is on none, the project's first.
std::optional<Branch> branch_for(const Connection& db, const WatchedProject& project,
                                 const Job& job) {
  if (auto own = find_branch(db, job.project, job.branch, job.machine_class)) return own;
  const std::vector<Branch> all = project.branches(db, job.machine_class);
  return all.empty() ? std::nullopt : std::optional{all.front()};
}

std::string newest_result(const Connection& db, const Branch& branch) {
  const std::vector<HistoryEntry> results = newest_results(db, branch, 1);
  return results.empty() ? "" : results.front().commit.hash;
}

bool anchor_serves(const Connection& db, const Branch& branch) {
  return position_of(db, branch, branch.anchor) &&
         measured_run(db, branch.anchor, branch.suite, branch.machine);
}

std::string anchor_of(const Connection& db, const Branch& branch) {
  return anchor_serves(db, branch) ? branch.anchor : newest_result(db, branch);
}

/// After a confirmed step, the old anchor is no longer like the builds that it is compared with.
void bring_anchor_close(Connection& db, const Job& job) {
  if (const auto branch = find_branch(db, job.project, job.branch, job.machine_class)) {
    set_anchor(db, *branch, newest_result(db, *branch));
  }
}

/// A token that is good for one job must not write another commit's history, or another class's.
void require_is_of(const Job& job, const Run& run, const std::string& commit) {
  if (run.commit == commit && run.machine.machine_class == job.machine_class) return;
  throw Error{"the worker's run is not of the job's commit and class"};
}

/// From `base` to the job's head, unless that has been asked before.
void investigate_since(Connection& db, const Job& job, const std::string& base) {
  const JobRequest request{.project = job.project,
                           .suite = job.suite,
                           .kind = JobKind::investigate,
                           .branch = job.branch,
                           .base = base,
                           .head = job.head,
                           .priority = priority::investigation,
                           .machine_class = job.machine_class};
  if (base != job.head && !find_equivalent(db, request)) add_job(db, request);
}

Recording prepare_measurement(const Store& store, const Job& ended, const JobResult& result) {
  PreparedRun head{result.head_run, "the worker's run"};
  require_is_of(ended, head.run, ended.head);
  const std::string machine = describe_machine(head.run);
  RunOrigin origin{.source = RunSource::measured, .under_load = result.under_load};
  bool anchor_has_all = false;
  if (!result.base_run.empty()) {
    const Run anchor = parse_run(result.base_run, "the anchor's run");
    const Points pinned = store.read([&](const Connection& db) {
      return stored_points(db, measured_run(db, anchor.commit, anchor.suite, machine).value_or(0));
    });
    head.points = points_of(head.run, anchor, pinned);
    if (!pinned.empty()) origin.anchor = anchor.commit;
    const std::map<Case, Point>& times = head.points.at("frame_ms.median");
    anchor_has_all =
        std::ranges::all_of(times, [](auto& one) { return one.second.anchor.has_value(); });
  }

  return [=, head = std::move(head)](Connection& db, Job& job) mutable {
    origin.project = job.project;
    job.run = add_run(db, head, origin);
    set_failure(db, job.head, job.machine_class, "");
    const std::optional<Branch> branch =
        find_branch(db, job.project, job.branch, job.machine_class);
    if (!branch) return;
    // An old commit that still draws with another renderer is no change of machine.
    const std::vector<HistoryEntry> newest = newest_results(db, *branch, 1);
    if (!newest.empty() && machine != branch->machine) {
      if (position_of(db, *branch, job.head) < newest[0].position) return;
      // No history has both results, so a step between them would go unseen.
      investigate_since(db, job, newest[0].commit.hash);
    }
    set_machine(db, *branch, machine);
    // An old commit that has cases which have since been dropped is no reason to move.
    const bool keeps_anchor =
        !origin.anchor.empty() && (anchor_has_all || position_of(db, *branch, job.head) <
                                                         position_of(db, *branch, origin.anchor));
    // In a lab, another job may have moved it since this one began.
    if (keeps_anchor && anchor_serves(db, *branch)) return;
    set_anchor(db, *branch, keeps_anchor ? origin.anchor : job.head);
  };
}

/// What a bisection found.
struct Bisection {
  /// All but its comparison. It has no changes if the culprit's own step breaks no budget.
  Alert alert;
  /// The culprit and, if that is a merge, all that it brings.
  std::vector<std::string> carried;
};

Bisection bisection_of(const WatchedProject& project, const Job& job,
                       const std::vector<std::string>& suspects, const StoredComparison& step,
                       std::vector<Change> changes) {
  const std::string& culprit = suspects.front();
  if (std::ranges::count(project.clone().commits_between(job.base, job.head), culprit) == 0)
    throw Error{"the worker's culprit is not among the job's commits"};
  std::erase_if(changes,
                [](const Change& one) { return one.verdict != Verdict::fail || !one.budget; });
  return {{.project = job.project,
           .branch = job.branch,
           .machine_class = job.machine_class,
           .culprit = project.clone().history(culprit, 1).at(0),
           .suspects = suspects,
           .landed_in = project.landing_of(culprit, job.base, job.head),
           .good = step.base,
           .summary = step.summary,
           .changes = std::move(changes)},
          split_records(project.clone().git({"rev-list", culprit + "^.." + culprit}), '\n')};
}

void raise_alert(Connection& db, const ServerSettings& settings, const WatchedProject& project,
                 Job& job, Bisection found) {
  Alert& alert = found.alert;
  bring_anchor_close(db, job);
  for (const std::string& commit : found.carried) {
    std::optional<Alert> known = find_alert(db, alert.project, alert.machine_class, commit);
    if (!known) continue;
    job.alert = known->id;
    if (follow_culprit(*known, alert, project.outranks(alert.branch, known->branch)))
      update_alert(db, *known);
    return;
  }
  alert.comparison = job.comparison;
  job.alert = add_alert(db, alert);
  notify(db, settings, "alert.raised", job.alert);
}

void record_verification(Connection& db, const ServerSettings& settings, const Job& job,
                         std::span<const Change> changes) {
  Alert alert = find_alert(db, job.alert).value();
  if (!resolve_if_fixed(alert, job.head, changes)) return;
  update_alert(db, alert);
  notify(db, settings, "alert.resolved", alert.id);
  bring_anchor_close(db, job);
}

Recording prepare_comparison(const ServerSettings& settings, const WatchedProject& project,
                             const Job& ended, const JobResult& result) {
  const Json report = parse_json(result.report);
  const bool has_bisected = ended.kind == JobKind::investigate && !result.suspects.empty();
  PreparedRun base{result.base_run, "the base's run"}, head{result.head_run, "the head's run"};
  // Where the culprit's own step could not be judged, the evidence is the whole gap.
  const bool is_whole_gap =
      !has_bisected || (base.run.commit == ended.base && head.run.commit == ended.head);
  require_is_of(ended, base.run,
                is_whole_gap ? ended.base : project.clone().resolve(result.suspects.back() + '^'));
  require_is_of(ended, head.run, is_whole_gap ? ended.head : result.suspects.front());
  std::vector<Change> changes = report.at("changes");
  StoredComparison stored{.project = ended.project,
                          .suite = head.run.suite,
                          .base = base.run.commit,
                          .head = head.run.commit,
                          .verdict = read_spelling(report, "verdict", Verdict::inconclusive),
                          .summary = report.at("summary"),
                          .machine_class = ended.machine_class};
  std::optional<Bisection> found;
  if (has_bisected) found = bisection_of(project, ended, result.suspects, stored, changes);

  return [&settings, &project, found, stored, changes = std::move(changes), report = result.report,
          markdown = result.markdown, base = std::move(base),
          head = std::move(head)](Connection& db, Job& job) mutable {
    stored.base_run = add_run(db, base, {RunSource::compared, job.project});
    stored.head_run = add_run(db, head, {RunSource::compared, job.project});
    stored.id = job.comparison = add_comparison(db, stored, report);
    if (found && !found->alert.changes.empty()) raise_alert(db, settings, project, job, *found);
    // The rest of the gap may hide another.
    if (found) investigate_since(db, job, found->alert.landed_in);
    if (job.kind == JobKind::compare) notify_of_comparison(db, settings, stored, markdown);
    if (job.kind == JobKind::verify) record_verification(db, settings, job, changes);
  };
}

}  // namespace

JobSpec spec_for(const Connection& db, const WatchedProject& project, const Job& job) {
  const ProjectSettings& settings = project.settings();
  const std::optional<Branch> branch = branch_for(db, project, job);
  const bool is_here = job.machine_class.empty();
  return {.kind = job.kind,
          .folder = is_here ? settings.folder : std::filesystem::path{settings.name},
          .origin = is_here ? "" : settings.repository,
          .machine_class = job.machine_class,
          .checkouts = settings.checkouts,
          .base = job.kind == JobKind::measure && branch ? anchor_of(db, *branch) : job.base,
          .head = job.head,
          .tip = branch ? branch->tip : "",
          .suite = settings.suite,
          .rounds = settings.rounds,
          .solo_rounds = settings.solo_rounds,
          .max_rounds = settings.max_rounds,
          .time_limit_s = job.time_limit_s > 0 ? job.time_limit_s : settings.job_limit_s,
          .broken = job.kind == JobKind::verify ? find_alert(db, job.alert).value().changes
                                                : std::vector<Change>{}};
}

Recording prepare_outcome(const Store& store, const ServerSettings& settings,
                          const WatchedProject& project, const Job& job, const JobResult& result) {
  return job.kind == JobKind::measure ? prepare_measurement(store, job, result)
                                      : prepare_comparison(settings, project, job, result);
}

}  // namespace perfd
