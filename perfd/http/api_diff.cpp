// The verdict on any two stored runs.
#include "perfd/explain/compare.hpp"
#include "perfd/formats/run_file.hpp"
#include "perfd/history/branch_record.hpp"
#include "perfd/history/machine_speed.hpp"
#include "perfd/http/api.hpp"
#include "perfd/report/render.hpp"
#include "perfd/store/history.hpp"
#include "perfd/verdict/judge.hpp"

namespace perfd::http {
namespace {

/// One that perfd has made of the same two commits is far better evidence than two runs.
std::optional<Response> paired_comparison(const Connection& db, const RunListing& base,
                                          const RunListing& head) {
  if (base.dirty || head.dirty) return std::nullopt;
  for (const StoredComparison& one : comparisons_of(db, base.commit, head.commit)) {
    if (one.suite == head.suite && find_run(db, one.head_run)->machine == head.machine)
      return comparison_response(db, one);
  }
  return std::nullopt;
}

/// An upload names its project as its perf.toml does, which need not be as the server does.
WatchedProject* project_of_run(Service& service, const RunListing& run) {
  for (WatchedProject& project : service.projects) {
    if (project.settings().name == run.project) return &project;
  }
  for (WatchedProject& project : service.projects) {
    if (!run.commit.empty() && project.clone().find_commit(run.commit)) return &project;
  }
  return nullptr;
}

/// A capture that was imported has few of the channels and cases that the budgets were written for.
Comparison compare_where_budgets_apply(const Run& base, const Run& head,
                                       std::span<const Budget> budgets) {
  std::vector<Budget> kept;
  std::vector<std::string> left_out;
  for (const Budget& budget : budgets) {
    if (can_judge(budget, base, head)) {
      kept.push_back(budget);
    } else {
      left_out.push_back(fmt::format("{} ({})", budget.metric.label(), budget.origin));
    }
  }
  Comparison comparison = refusing_with(409, [&] { return compare(base, head, kept); });
  if (left_out.empty()) return comparison;
  comparison.warnings.insert(
      comparison.warnings.begin(),
      fmt::format("left out, since these runs lack their case or metric: the budgets on {}",
                  fmt::join(left_out, ", ")));
  return comparison;
}

/// Only perfd's own results of one project, on one machine, have steady values on one scale.
std::map<Case, TimeScale> scales_of_runs(const Connection& db, const RunListing& base,
                                         const RunListing& head) {
  if (base.source != RunSource::measured || head.source != RunSource::measured ||
      base.project != head.project || base.machine != head.machine)
    return {};
  const std::vector<HistoryEntry> ends{{.run = base.id}, {.run = head.id}};
  return scales_between(lines_of(db, ends, usual_metric, any_case));
}

}  // namespace

Response get_diff(Service& service, const Request& request) {
  const auto listing = [&](const char* side) {
    const Id id = number_parameter(request, side, {.least = 1});
    if (auto run = service.store.read(find_run, id)) return *run;
    throw Refusal{404, "{} must be the id of a run, and there is no run {}", side, id};
  };
  const RunListing base = listing("base");
  const RunListing head = listing("head");
  if (auto paired = service.store.read(paired_comparison, base, head)) return std::move(*paired);

  WatchedProject* project = project_of_run(service, base);
  if (project == nullptr) project = project_of_run(service, head);
  const std::vector<Budget> budgets =
      project != nullptr ? project->config_of(base.commit)->budgets : std::vector<Budget>{};
  Run before = run_with_frames(service, std::to_string(base.id));
  Run after = run_with_frames(service, std::to_string(head.id));
  const std::map<Case, TimeScale> scales = service.store.read(scales_of_runs, base, head);
  Json scales_json = Json::array();
  for (const auto& [subject, scale] : scales) {
    scale_times(before, subject, scale.base);
    scale_times(after, subject, scale.head);
    scales_json.emplace_back(case_fields(subject))
        .update({{"base", scale.base}, {"head", scale.head}});
  }
  Comparison comparison = compare_where_budgets_apply(before, after, budgets);
  if (!scales.empty()) {
    comparison.warnings.emplace_back(
        "the machine's speed changed between these runs, so their times have been scaled to the "
        "history's steady values");
  }
  const Report report{before, after, std::move(comparison)};
  const auto commit = [](const RunListing& run) {
    return text_or_null(run.dirty ? "" : run.commit);
  };
  return json_response({{"project", project != nullptr ? project->settings().name : head.project},
                        {"class", text_or_null(head.machine_class)},
                        {"base", commit(base)},
                        {"head", commit(head)},
                        {"base_run", base.id},
                        {"head_run", head.id},
                        {"scales", std::move(scales_json)},
                        {"report", verdict_json(report)}});
}

}  // namespace perfd::http
