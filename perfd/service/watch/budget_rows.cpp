#include "perfd/service/watch/budget_rows.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include <nlohmann/json.hpp>

#include "perfd/formats/change_json.hpp"
#include "perfd/formats/run_file.hpp"
#include "perfd/history/check_line.hpp"
#include "perfd/history/headroom.hpp"
#include "perfd/service/documents.hpp"
#include "perfd/service/watch/anchor.hpp"

namespace perfd {
namespace {

/// Of the two commits' comparisons, the newest that has a check counts for it.
std::map<CheckKey, DirectReading> direct_readings(const Connection& db, const Branch& branch,
                                                  const Span& commits) {
  std::map<CheckKey, DirectReading> readings;
  for (const StoredComparison& one : comparisons_of(db, commits.base, commits.head)) {
    if (one.suite != branch.suite || one.machine_class != branch.machine_class) continue;
    const Json report = parse_json(comparison_report(db, one.id));
    for (const Change& change : report.at("changes").get<std::vector<Change>>()) {
      if (change.budget && change.budget->is_relative() && change.base && change.head)
        readings.try_emplace(change.key(), DirectReading{one.id, *change.base, *change.head});
    }
  }
  return readings;
}

Json row_json(const Budget& budget, const Headroom& headroom, const Span& commits) {
  const std::string& since = headroom.counts_from_newest ? commits.head : commits.base;
  Json json = case_fields(headroom.subject);
  json.update({{"metric", budget.metric.label()},
               {"unit", budget.metric.quantity.unit},
               {"budget", budget.describe_limit()},
               {"state", spelling(headroom.state)},
               {"value", headroom.value},
               {"limit", headroom.allowance.limit},
               {"base", headroom.allowance.from},
               {"since", text_or_null(budget.is_relative() ? since : "")},
               {"comparison", number_or_null(headroom.comparison)},
               {"used", headroom.used()}});
  return json;
}

}  // namespace

bool has_budgets(const Connection& db, WatchedProject& project, const Branch& branch) {
  const std::string newest = newest_result(db, branch);
  if (newest.empty()) return false;
  const std::set<Case> cases = cases_played(db, newest_results(db, branch, 1));
  const SharedConfig config = project.config_of(newest);
  return std::ranges::any_of(config->budgets, [&](const Budget& budget) {
    return std::ranges::any_of(cases, [&](const Case& subject) { return budget.covers(subject); });
  });
}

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

Json budget_rows(const Connection& db, const Survey& survey, std::span<const Budget> budgets,
                 const std::optional<HistoryEntry>& base, const HistoryEntry& newest) {
  const std::vector<HistoryEntry> ends = base ? std::vector{*base, newest} : std::vector{newest};
  const Span commits{ends.front().commit.hash, newest.commit.hash};
  // A report is slow to read, and seldom needed.
  std::optional<std::map<CheckKey, DirectReading>> direct;
  const DirectReader read_directly = [&](const CheckKey& check) {
    if (!direct) direct = direct_readings(db, survey.branch, commits);
    return direct->contains(check) ? std::optional{direct->at(check)} : std::nullopt;
  };

  std::multimap<std::pair<BudgetState, double>, Json, std::greater<>> worst_first;
  for (const Budget& budget : budgets) {
    const auto lines =
        lines_of(db, ends, budget.metric.label(), std::bind_front(covers_line, std::cref(budget)));
    if (const auto worst = least_headroom(budget, lines, survey.standing, read_directly))
      worst_first.emplace(std::pair{worst->state, worst->used()},
                          row_json(budget, *worst, commits));
  }
  Json list = Json::array();
  for (auto& [rank, row] : worst_first) list.push_back(std::move(row));
  return list;
}

}  // namespace perfd
