#include "perfd/service/watch/overview.hpp"

#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include "perfd/formats/run_file.hpp"
#include "perfd/service/documents.hpp"
#include "perfd/service/watch/budget_rows.hpp"
#include "perfd/service/watch/ladders.hpp"
#include "perfd/store/history.hpp"

namespace perfd {
namespace {

constexpr std::size_t recent_results = 20;
constexpr std::size_t most_moves = 5;
constexpr double least_move = 0.03;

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

/// Those that blame a commit after `before`, and up to `after`, for a time in the case or its
/// ladder.
std::vector<Id> alerts_for_slowing(const Survey& survey, const Case& subject, Position before,
                                   Position after) {
  const auto is_its_time = [&](const Change& change) {
    return change.subject.ladder() == subject.ladder() && change.metric.is_timed();
  };
  std::vector<Id> ids;
  for (const LandedAlert& one : survey.alerts) {
    if (one.alert.state != AlertState::false_alarm && one.landed > before && one.landed <= after &&
        std::ranges::any_of(one.alert.changes, is_its_time))
      ids.push_back(one.alert.id);
  }
  return ids;
}

/// Newest first, each with the case that it moved most.
Json moves_json(const Survey& survey, std::span<const HistoryEntry> results,
                const std::map<Case, Line>& medians) {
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
    const Position from = results[index - 1].position, to = results[index].position;
    list.emplace_back(results[index].commit)
        .update({{"run", results[index].run},
                 {"before_run", results[index - 1].run},
                 {"before", results[index - 1].commit.hash},
                 {"commits", to - from},
                 {"alerts",
                  change > 0 ? alerts_for_slowing(survey, subject, from, to) : std::vector<Id>{}},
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
            {"has_budgets", has_budgets(db, project, branch)},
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

  const std::optional<HistoryEntry> base = base_of(db, survey, newest);
  if (base) json["since"] = base->commit.hash;
  json["budgets"] =
      budget_rows(db, survey, project.config_of(newest.commit.hash)->budgets, base, newest);

  const std::map<Case, Line> medians = lines_of(db, results, "frame_ms.median", any_case);
  for (const auto& [subject, line] : medians) {
    if (!line.back()) continue;
    json["cases"]
        .emplace_back(case_fields(subject))
        .update({{"value", line.back()->raw}, {"steady", line.back()->steady}});
  }
  json["entities_at_60_fps"] = capacities_json(db, newest);
  json["moved"] = moves_json(survey, results, medians);
  return json;
}

}  // namespace perfd
