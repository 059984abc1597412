#include "perfd/service/standing.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <nlohmann/json.hpp>

#include "perfd/core/cost.hpp"
#include "perfd/core/headroom.hpp"
#include "perfd/core/suspects.hpp"
#include "perfd/core/text.hpp"
#include "perfd/formats/run_file.hpp"
#include "perfd/service/documents.hpp"
#include "perfd/store/history.hpp"

namespace perfd {
namespace {

constexpr std::size_t recent_results = 20;
constexpr std::size_t most_moves = 5;
constexpr double least_move = 0.03;

bool any_case(const Case&) {
  return true;
}

/// `ends` are the base, if there is one, and the newest result.
Json budgets_json(const Connection& db, std::span<const Budget> budgets,
                  std::span<const HistoryEntry> ends, std::span<const Alert> unfixed) {
  std::set<std::pair<Metric, Case>> confirmed;
  for (const Alert& alert : unfixed) {
    const Json changes = parse_json(alert.evidence)["changes"];
    for (const Json& change : changes)
      confirmed.emplace(metric_of_change(change), read_case_fields(change));
  }
  Json list = Json::array();
  for (const Budget& budget : budgets) {
    const std::string label = budget.metric.label();
    const auto room = least_headroom(
        budget, lines_of(db, ends, label, std::bind_front(covers_line, std::cref(budget))));
    if (!room) continue;
    // Two points of a history are too little to say so of a time.
    const bool is_sure = (budget.metric.is_counter() && !budget.is_relative()) ||
                         confirmed.contains({budget.metric, room->subject});
    const char* beyond = is_sure ? "over" : "unconfirmed";
    list.emplace_back(case_fields(room->subject))
        .update({{"metric", label},
                 {"budget", budget.describe_limit()},
                 {"state", room->used > 1 ? beyond : "within"},
                 {"value", room->value},
                 {"limit", room->limit},
                 {"base", room->base ? Json(*room->base) : Json()},
                 {"used", room->used}});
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
        .update({{"count", count ? Json(*count) : Json()}, {"top_rung", rungs.back().entities}});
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
    list.emplace_back(document(results[index].commit))
        .update({{"run", results[index].run},
                 {"before_run", results[index - 1].run},
                 {"change", change},
                 {"case", case_fields(subject)},
                 {"cases", moves.size()}});
  }
  return list;
}

}  // namespace

Json standing_document(const Connection& db, Follower& project, const Branch& branch) {
  Json json{{"name", branch.name},
            {"tip", branch.tip},
            {"orphaned", branch.deleted},
            {"anchor", text_or_null(branch.anchor)},
            {"machine", text_or_null(branch.machine)},
            {"state", "empty"},
            {"newest", nullptr},
            {"since", nullptr}};
  for (const char* list : {"cases", "alerts", "budgets", "entities_at_60_fps", "moved"})
    json[list] = Json::array();
  const std::vector<HistoryEntry> results = newest_results(db, branch, recent_results);
  if (results.empty()) return json;
  const HistoryEntry& newest = results.back();
  (json["newest"] = document(newest.commit))["run"] = newest.run;

  std::vector<Alert> unfixed = alerts_on(db, branch);
  std::erase_if(unfixed, [](const Alert& alert) { return !alert.awaits_fix(); });
  // An increase stays spent until its alert is closed, however many commits follow it.
  Position first_spender = newest.position;
  for (const Alert& alert : unfixed) {
    json["alerts"].push_back(alert.id);
    first_spender = std::min(first_spender, position_of(db, branch, alert.landed_in).value());
  }
  std::vector<HistoryEntry> ends =
      history_of(db, branch, {branch.machine, 1, 0, first_spender - 1, true});
  if (!ends.empty()) json["since"] = ends[0].commit.hash;
  ends.push_back(newest);
  json["budgets"] = budgets_json(db, *project.budgets_at(newest.commit.hash), ends, unfixed);
  const bool any_over = std::any_of(json["budgets"].begin(), json["budgets"].end(),
                                    [](const Json& budget) { return budget["state"] == "over"; });
  json["state"] = any_over || !unfixed.empty() ? "over" : "within";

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

std::string standing_badge(const Json& standing) {
  std::pair<std::string, const char*> look{"no results", "#566076"};
  if (standing["state"] == "within") look = {"in budget", "#12694a"};
  if (standing["state"] == "over") look = {"over budget", "#b3261e"};
  if (const std::size_t alerts = standing["alerts"].size())
    look.first = counted(alerts, "open alert");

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
