#include "perfd/service/jobs/outcome.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "perfd/formats/run_file.hpp"
#include "perfd/model/summary.hpp"
#include "perfd/service/documents.hpp"
#include "perfd/service/notify/notifier.hpp"
#include "perfd/store/history.hpp"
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

/// No history has both results, so a step between them would go unseen.
void investigate_across_machines(Connection& db, const Job& job, const std::string& previous) {
  const JobRequest request{.project = job.project,
                           .suite = job.suite,
                           .kind = JobKind::investigate,
                           .branch = job.branch,
                           .base = previous,
                           .head = job.head,
                           .priority = priority::investigation,
                           .machine_class = job.machine_class};
  if (previous != job.head && !find_equivalent(db, request)) add_job(db, request);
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
      investigate_across_machines(db, job, newest[0].commit.hash);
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
  /// All but its comparison.
  Alert alert;
  /// Whether the culprit's own step breaks a budget.
  bool is_confirmed = false;
  /// The culprit and, if that is a merge, all that it brings.
  std::vector<std::string> carried;
};

Bisection finding_of(const WatchedProject& project, const Job& job, const JobResult& result,
                     const Json& report) {
  Json failed = Json::array();
  std::copy_if(report["changes"].begin(), report["changes"].end(), std::back_inserter(failed),
               [](const Json& change) { return change["verdict"] == "fail"; });
  const std::string& culprit = result.suspects.front();
  if (std::ranges::count(project.clone().commits_between(job.base, job.head), culprit) == 0)
    throw Error{"the worker's culprit is not among the job's commits"};
  return {{.project = job.project,
           .branch = job.branch,
           .machine_class = job.machine_class,
           .culprit = project.clone().history(culprit, 1).at(0),
           .landed_in = project.landing_of(culprit, job.base, job.head),
           .good = report["base"]["commit"],
           .summary = report["summary"],
           .evidence = to_text({{"changes", failed}, {"suspects", result.suspects}})},
          !failed.empty(),
          split_records(project.clone().git({"rev-list", culprit + "^.." + culprit}), '\n')};
}

void raise_alert(Connection& db, const ServerSettings& settings, const WatchedProject& project,
                 Job& job, Bisection finding) {
  Alert& alert = finding.alert;
  bring_anchor_close(db, job);
  for (const std::string& commit : finding.carried) {
    std::optional<Alert> known = find_alert(db, alert.project, alert.machine_class, commit);
    if (!known) continue;
    // It was found on another branch, and has since been merged here.
    job.alert = known->id;
    if (!known->orphaned && !project.outranks(alert.branch, known->branch)) return;
    known->branch = alert.branch;
    known->landed_in = alert.landed_in;
    return update_alert(db, *known);
  }
  alert.comparison = job.comparison;
  job.alert = add_alert(db, alert);
  notify(db, settings, "alert.raised", job.alert);
}

/// The rest of the gap may hide another.
void investigate_after(Connection& db, JobRequest rest, const std::string& landing) {
  rest.base = landing;
  rest.alert = 0;
  if (rest.base != rest.head && !find_equivalent(db, rest)) add_job(db, rest);
}

/// Both are one check's entries in a report. A noisy machine may never prove a tight budget, and
/// an alert that outlives its revert would be crying wolf.
bool is_undone(const Json& then, const Json& now) {
  // A scene that has since been removed is slow no more.
  if (now["verdict"] == "pass" || now["head"].is_null()) return true;
  const double forgivable = forgivable_increase(then);
  return now["verdict"] != "fail" && now["interval"].is_array() && forgivable > 0 &&
         now["interval"][1] < forgivable;
}

void resolve_if_fixed(Connection& db, const ServerSettings& settings, const Job& job,
                      const Json& report) {
  Alert alert = find_alert(db, job.alert).value();
  const Json broken = parse_json(alert.evidence)["changes"];
  const auto still_doubtful = [&](const Json& now) {
    return std::any_of(broken.begin(), broken.end(), [&](const Json& then) {
      return read_case_fields(then) == read_case_fields(now) &&
             metric_of_change(then) == metric_of_change(now) && !is_undone(then, now);
    });
  };
  const Json& changes = report["changes"];
  if (!alert.awaits_fix() || std::any_of(changes.begin(), changes.end(), still_doubtful)) return;
  alert.state = AlertState::resolved;
  alert.fixed_by = job.head;
  update_alert(db, alert);
  notify(db, settings, "alert.resolved", alert.id);
  bring_anchor_close(db, job);
}

Recording prepare_comparison(const ServerSettings& settings, const WatchedProject& project,
                             const Job& ended, const JobResult& result) {
  Json report = parse_json(result.report);
  const bool has_bisected = ended.kind == JobKind::investigate && !result.suspects.empty();
  PreparedRun base{result.base_run, "the base's run"}, head{result.head_run, "the head's run"};
  // Where the culprit's own step could not be judged, the evidence is the whole gap.
  const bool is_whole_gap =
      !has_bisected || (base.run.commit == ended.base && head.run.commit == ended.head);
  require_is_of(ended, base.run,
                is_whole_gap ? ended.base : project.clone().resolve(result.suspects.back() + '^'));
  require_is_of(ended, head.run, is_whole_gap ? ended.head : result.suspects.front());
  // What is stored is read again at every review, and so must be readable.
  for (const Json& change : report.at("changes")) {
    read_case_fields(change);
    metric_of_change(change);
  }
  std::optional<Bisection> finding;
  if (has_bisected) finding = finding_of(project, ended, result, report);

  return [&settings, &project, finding, report = std::move(report), markdown = result.markdown,
          base = std::move(base), head = std::move(head)](Connection& db, Job& job) {
    const RunOrigin origin{RunSource::compared, job.project};
    job.comparison =
        add_comparison(db,
                       {0, job.project, head.run.suite, base.run.commit, head.run.commit,
                        add_run(db, base, origin), add_run(db, head, origin), report["verdict"],
                        report["summary"], job.machine_class},
                       to_text(report));
    if (finding && finding->is_confirmed) raise_alert(db, settings, project, job, *finding);
    if (finding) investigate_after(db, job, finding->alert.landed_in);
    if (job.kind == JobKind::compare) notify_of_comparison(db, settings, job, report, markdown);
    if (job.kind == JobKind::verify) resolve_if_fixed(db, settings, job, report);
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
          .time_limit_s = job.time_limit_s > 0 ? job.time_limit_s : settings.job_limit_s};
}

Recording prepare_outcome(const Store& store, const ServerSettings& settings,
                          const WatchedProject& project, const Job& job, const JobResult& result) {
  return job.kind == JobKind::measure ? prepare_measurement(store, job, result)
                                      : prepare_comparison(settings, project, job, result);
}

}  // namespace perfd
