#include "perfd/service/jobs/outcome.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "perfd/formats/change_json.hpp"
#include "perfd/formats/run_file.hpp"
#include "perfd/history/alert_life.hpp"
#include "perfd/model/summary.hpp"
#include "perfd/service/alerts/raising.hpp"
#include "perfd/service/notify/notifier.hpp"
#include "perfd/service/watch/anchor.hpp"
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

/// A token that is good for one job must not write another commit's history, or another class's.
void require_is_of(const Job& job, const Run& run, const std::string& commit) {
  if (run.commit == commit && run.machine.machine_class == job.machine_class) return;
  throw Error{"the worker's run is not of the job's commit and class"};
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
    head.points = points_of(parse_run(result.head_run, "the worker's run"), anchor, pinned);
    if (!pinned.empty()) origin.anchor = anchor.commit;
    const std::map<Case, Point>& times = head.points.at("frame_ms.median");
    anchor_has_all =
        std::ranges::all_of(times, [](auto& one) { return one.second.anchor.has_value(); });
  }

  return [=, head = std::move(head)](Connection& db, Job& job) mutable {
    origin.project = job.project;
    job.run = add_run(db, head, origin);
    set_failure(db, job.head, job.machine_class, "");
    unsettle(db, job.head, job.machine_class);
    const std::optional<Branch> branch =
        find_branch(db, job.project, job.branch, job.machine_class);
    if (!branch) return;
    // An old commit that still draws with another renderer is no change of machine.
    const std::vector<HistoryEntry> newest = newest_results(db, *branch, 1);
    if (!newest.empty() && machine != branch->machine &&
        position_of(db, *branch, job.head) < newest[0].position)
      return;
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

/// A comparison from a worker, ready to be stored.
struct PreparedComparison {
  PreparedComparison(const Job& job, const JobEvidence& evidence)
      : base{evidence.base_run, "the base's run"},
        head{evidence.head_run, "the head's run"},
        report{evidence.report} {
    const Json json = parse_json(report);
    json.at("changes").get_to(changes);
    stored = {.project = job.project,
              .suite = head.run.suite,
              .base = base.run.commit,
              .head = head.run.commit,
              .verdict = read_spelling(json, "verdict", Verdict::inconclusive),
              .summary = json.at("summary"),
              .machine_class = job.machine_class};
  }

  Id store(Connection& db) {
    stored.base_run = add_run(db, base, {RunSource::compared, stored.project});
    stored.head_run = add_run(db, head, {RunSource::compared, stored.project});
    return stored.id = add_comparison(db, stored, report);
  }

  PreparedRun base, head;
  std::string report;
  std::vector<Change> changes;
  StoredComparison stored;
};

Recording prepare_comparison(const Store& store, const ServerSettings& settings, const Job& ended,
                             const JobResult& result) {
  PreparedComparison comparison{ended, result};
  require_is_of(ended, comparison.base.run, ended.base);
  require_is_of(ended, comparison.head.run, ended.head);
  Answer answer = result.answer.value_or(Answer::none);
  if (ended.kind == JobKind::verify && !result.answer)
    answer = judge_fix(store.read(find_alert, ended.alert).value().changes, comparison.changes);

  return [&settings, answer, markdown = result.markdown, comparison = std::move(comparison)](
             Connection& db, Job& job) mutable {
    job.comparison = comparison.store(db);
    job.answer = answer;
    if (job.kind == JobKind::compare)
      notify_of_comparison(db, settings, comparison.stored, markdown);
  };
}

struct PreparedCulprit {
  std::optional<PreparedComparison> comparison;
  std::optional<Alert> alert;
};

PreparedCulprit prepare_culprit(const Repository& clone, const Job& job, const CommitGraph& graph,
                                JobEvidence evidence) {
  PreparedCulprit prepared;
  if (!evidence.report.empty()) {
    const PreparedComparison& comparison = prepared.comparison.emplace(job, evidence);
    for (const Run* run : {&comparison.base.run, &comparison.head.run})
      require_is_of(job, *run, graph.touches(run->commit) ? run->commit : job.head);
    // A worker of an earlier release looks only for regressions, and leaves these to its report.
    if (evidence.good.empty() && job.inquiry.kind == AlertKind::regression) {
      evidence.good = comparison.stored.base;
      evidence.summary = comparison.stored.summary;
      evidence.changes = failures_among(comparison.changes);
    }
  }
  std::erase_if(evidence.changes, [](const Change& change) { return !change.budget; });
  const AlertKind kind = job.inquiry.kind;
  if (evidence.suspects.empty() || evidence.good.empty() ||
      (evidence.changes.empty() && kind != AlertKind::broken))
    return prepared;

  const std::string& culprit = evidence.suspects.front();
  if (!graph.has(culprit) || !graph.touches(evidence.good))
    throw Error{"the worker's culprit is not among the job's commits"};
  prepared.alert = {.kind = kind,
                    .project = job.project,
                    .branch = job.branch,
                    .machine_class = job.machine_class,
                    .culprit = clone.history(culprit, 1).at(0),
                    .patch = clone.patch_id(culprit),
                    .suspects = evidence.suspects,
                    .landed_in = graph.landing_of(culprit).head,
                    .good = evidence.good,
                    .summary = evidence.summary,
                    .changes = evidence.changes,
                    .crept_to = kind == AlertKind::creep ? job.head : ""};
  return prepared;
}

/// A worker of an earlier release stops at the first culprit, which is all of a single step.
Answer implied_answer(const Job& job, const CommitGraph& graph, const JobResult& result,
                      const PreparedCulprit& first) {
  if (job.inquiry.kind != AlertKind::regression || !first.comparison) return Answer::none;
  if (result.suspects.empty())
    return first.comparison->stored.verdict == Verdict::pass ? Answer::clear : Answer::none;
  return first.alert && graph.trunk().size() == 2 ? Answer::found : Answer::none;
}

Recording prepare_investigation(const ServerSettings& settings, const WatchedProject& project,
                                const Job& ended, const JobResult& result) {
  const CommitGraph graph = project.clone().graph_of({ended.base, ended.head});
  std::vector<PreparedCulprit> culprits;
  culprits.push_back(prepare_culprit(project.clone(), ended, graph, result));
  for (const JobEvidence& evidence : result.more_culprits)
    culprits.push_back(prepare_culprit(project.clone(), ended, graph, evidence));
  const Answer answer = result.answer.value_or(implied_answer(ended, graph, result, culprits[0]));

  return [&settings, &project, answer, culprits = std::move(culprits)](Connection& db,
                                                                       Job& job) mutable {
    job.answer = answer;
    for (auto& [comparison, found] : culprits) {
      const Id stored = comparison ? comparison->store(db) : 0;
      if (job.comparison == 0) job.comparison = stored;
      if (!found) continue;
      found->comparison = stored;
      const Id alert = raise_alert(db, settings, project, *found);
      if (job.alert == 0) job.alert = alert;
    }
  };
}

}  // namespace

JobSpec spec_for(const Connection& db, const WatchedProject& project, const Job& job,
                 const Lender& lender) {
  const ProjectSettings& settings = project.settings();
  const std::optional<Branch> branch = branch_for(db, project, job);
  const bool is_here = job.machine_class.empty();
  JobSpec spec{.kind = job.kind,
               .folder = is_here ? settings.folder : std::filesystem::path{settings.name},
               .origin = is_here ? "" : settings.repository,
               .machine_class = job.machine_class,
               .checkouts = settings.checkouts,
               .base = job.kind == JobKind::measure && branch ? anchor_of(db, *branch) : job.base,
               .head = job.head,
               .lender = lender.commit,
               .suite = settings.suite,
               .rounds = settings.rounds,
               .solo_rounds = settings.solo_rounds,
               .max_rounds = settings.max_rounds,
               .time_limit_s = job.time_limit_s > 0 ? job.time_limit_s : settings.job_limit_s,
               .profiles = settings.profiles,
               .inquiry = job.inquiry};
  if (job.kind == JobKind::verify) {
    const Alert alert = find_alert(db, job.alert).value();
    spec.inquiry.kind = alert.kind;
    spec.broken = alert.changes;
    for (const Alert& landed : branch ? alerts_on(db, *branch) : std::vector<Alert>{}) {
      spec.expects_gain |= landed.id == alert.id && position_of(db, *branch, job.base) >=
                                                        position_of(db, *branch, landed.landed_in);
    }
    spec.rules = alert.kind == AlertKind::creep ? Span{alert.crept_to, alert.crept_to}
                                                : Span{job.base, alert.landed_in};
  }
  return spec;
}

Recording prepare_outcome(const Store& store, const ServerSettings& settings,
                          const WatchedProject& project, const Job& job, const JobResult& result) {
  if (job.kind == JobKind::measure) return prepare_measurement(store, job, result);
  if (job.kind == JobKind::investigate)
    return prepare_investigation(settings, project, job, result);
  return prepare_comparison(store, settings, job, result);
}

}  // namespace perfd
