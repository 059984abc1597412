#include "perfd/service/watch/overview.hpp"

#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include "perfd/explain/capacity.hpp"
#include "perfd/formats/run_file.hpp"
#include "perfd/history/check_line.hpp"
#include "perfd/history/headroom.hpp"
#include "perfd/service/documents.hpp"
#include "perfd/store/history.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

constexpr std::size_t recent_results = 20;
constexpr std::size_t most_moves = 5;
constexpr double least_move = 0.03;

const char* state_of(const Budget& budget, const Headroom& tightest, const Standing& standing) {
  const auto is_its = [&](const CheckKey& check) {
    return check.metric == budget.metric && covers_line(budget, check.subject);
  };
  // Two points of a history are too little to say that a budget is broken.
  if (tightest.is_broken())
    return standing.checks_over.contains({tightest.subject, budget.metric}) ? "over"
                                                                            : "unconfirmed";
  return std::ranges::any_of(standing.checks_unknown, is_its) ? "unconfirmed" : "within";
}

/// `ends` are the base, if there is one, and the newest result.
Json budgets_json(const Connection& db, std::span<const Budget> budgets,
                  std::span<const HistoryEntry> ends, const Standing& standing) {
  Json list = Json::array();
  for (const Budget& budget : budgets) {
    const std::string label = budget.metric.label();
    const auto headroom = least_headroom(
        budget, lines_of(db, ends, label, std::bind_front(covers_line, std::cref(budget))));
    if (!headroom) continue;
    list.emplace_back(case_fields(headroom->subject))
        .update({{"metric", label},
                 {"unit", budget.metric.quantity.unit},
                 {"budget", budget.describe_limit()},
                 {"state", state_of(budget, *headroom, standing)},
                 {"value", headroom->value},
                 {"limit", headroom->allowance.limit},
                 {"base", headroom->allowance.from},
                 {"used", headroom->used()}});
  }
  return list;
}

/// The result that increases count from: the one before the oldest fault that is still there, or
/// else before the newest result, unless somebody has accepted that.
std::optional<HistoryEntry> base_of(const Connection& db, const Survey& survey,
                                    const HistoryEntry& newest) {
  Position last_good = newest.position - 1;
  Position accepted = position_of(db, survey.branch, survey.branch.baseline).value_or(nowhere);
  bool has_fault = false;
  for (const LandedAlert& one : survey.alerts) {
    if (one.has_fix() || one.alert.kind == AlertKind::broken) continue;
    const bool is_open = std::ranges::count(survey.standing.alerts, one.alert.id) > 0;
    has_fault |= is_open;
    if (is_open) last_good = std::min(last_good, one.good_at);
    if (!is_open) accepted = std::max(accepted, one.covers_to);
  }
  const std::optional<HistoryEntry> base = result_up_to(db, survey.branch, last_good);
  return base && !has_fault && accepted > base->position ? newest : base;
}

Json unknowns_json(const Standing& standing) {
  Json list = Json::array();
  for (const Unknown& unknown : standing.unknowns) {
    list.push_back({{"what", unknown.what},
                    {"base", text_or_null(unknown.commits.base)},
                    {"head", unknown.commits.head},
                    {"job", number_or_null(unknown.job)},
                    {"retry_at", number_or_null(unknown.retry_at)}});
  }
  return list;
}

Json capacities_json(const Connection& db, const HistoryEntry& newest) {
  std::map<Case, std::vector<RungTime>> ladders;
  for (const auto& [subject, line] : lines_of(db, {&newest, 1}, "frame_ms.p95", any_case)) {
    if (subject.entities) ladders[subject.ladder()].push_back({*subject.entities, line[0]->raw});
  }
  Json list = Json::array();
  for (const auto& [ladder, rungs] : ladders) {
    if (rungs.size() < 2) continue;
    const std::optional<double> count = entities_at_60_fps(rungs);
    list.emplace_back(case_fields(ladder))
        .update({{"count", count}, {"top_rung", rungs.back().entities}});
  }
  return list;
}

/// Newest first, each with the case that it moved most.
Json moves_json(std::span<const HistoryEntry> results, const std::map<Case, Line>& medians) {
  Json list = Json::array();
  for (std::size_t index = results.size(); index-- > 1 && list.size() < most_moves;) {
    std::vector<std::pair<double, Case>> moves;
    for (const auto& [subject, line] : medians) {
      const std::optional<Point>& before = line[index - 1];
      if (!before || !line[index] || before->steady <= 0) continue;
      const double change = line[index]->steady / before->steady - 1;
      if (std::abs(change) >= least_move && differ_clearly(*before, *line[index]))
        moves.emplace_back(change, subject);
    }
    if (moves.empty()) continue;
    const auto& [change, subject] =
        *std::ranges::max_element(moves, {}, [](auto& move) { return std::abs(move.first); });
    list.emplace_back(results[index].commit)
        .update({{"run", results[index].run},
                 {"before_run", results[index - 1].run},
                 {"change", change},
                 {"case", case_fields(subject)},
                 {"cases", moves.size()}});
  }
  return list;
}

}  // namespace

Json overview_document(const Connection& db, WatchedProject& project, const Survey& survey) {
  const Branch& branch = survey.branch;
  Json json{{"name", branch.name},
            {"class", text_or_null(branch.machine_class)},
            {"tip", branch.tip},
            {"orphaned", branch.deleted},
            {"anchor", text_or_null(branch.anchor)},
            {"machine", text_or_null(branch.machine)},
            {"state", spelling(survey.standing.state)},
            {"alerts", survey.standing.alerts},
            {"unknown", unknowns_json(survey.standing)},
            {"baseline", text_or_null(branch.baseline)},
            {"newest", nullptr},
            {"since", nullptr},
            {"failed_since", 0}};
  for (const char* list : {"cases", "budgets", "entities_at_60_fps", "moved"})
    json[list] = Json::array();
  const std::vector<HistoryEntry> results = newest_results(db, branch, recent_results);
  if (results.empty()) return json;
  const HistoryEntry& newest = results.back();
  (json["newest"] = newest.commit)["run"] = newest.run;

  const std::vector<HistoryEntry> later =
      history_of(db, branch, {.machine = branch.machine, .oldest = newest.position + 1});
  json["failed_since"] =
      std::ranges::count_if(later, [](const HistoryEntry& one) { return !one.failure.empty(); });

  std::vector<HistoryEntry> ends;
  if (const auto base = base_of(db, survey, newest)) ends = {*base};
  if (!ends.empty()) json["since"] = ends[0].commit.hash;
  ends.push_back(newest);
  json["budgets"] =
      budgets_json(db, project.config_of(newest.commit.hash)->budgets, ends, survey.standing);

  const std::map<Case, Line> medians = lines_of(db, results, "frame_ms.median", any_case);
  for (const auto& [subject, line] : medians) {
    if (!line.back()) continue;
    json["cases"]
        .emplace_back(case_fields(subject))
        .update({{"value", line.back()->raw}, {"steady", line.back()->steady}});
  }
  json["entities_at_60_fps"] = capacities_json(db, newest);
  json["moved"] = moves_json(results, medians);
  return json;
}

std::string badge_of(const Standing& standing) {
  std::pair<std::string, const char*> look{"no results", "#566076"};
  if (standing.state == BranchState::within) look = {"in budget", "#12694a"};
  if (standing.state == BranchState::unconfirmed) look = {"in doubt", "#855400"};
  if (standing.state == BranchState::over) look = {"over budget", "#b3261e"};
  if (!standing.alerts.empty()) look.first = counted(standing.alerts.size(), "open alert");

  constexpr std::size_t label_width = 44;
  const std::size_t width = 7 * look.first.size() + 12;
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="20" role="img" aria-label="perfd: {1}">)"
      R"(<rect width="{0}" height="20" rx="4" fill="{2}"/><path d="M4 0h40v20H4a4 4 0 0 1-4-4V4a4 4 0 0 1 4-4" fill="#1d2433"/>)"
      R"(<g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11" text-anchor="middle">)"
      R"(<text x="22" y="14">perfd</text><text x="{3}" y="14">{1}</text></g></svg>)",
      label_width + width, look.first, look.second, label_width + width / 2);
}

}  // namespace perfd
