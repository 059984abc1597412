#include "perfd/service/watch/standing.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <nlohmann/json.hpp>

#include "perfd/explain/capacity.hpp"
#include "perfd/formats/run_file.hpp"
#include "perfd/history/headroom.hpp"
#include "perfd/history/suspects.hpp"
#include "perfd/service/documents.hpp"
#include "perfd/store/history.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

constexpr std::size_t recent_results = 20;
constexpr std::size_t most_moves = 5;
constexpr double least_move = 0.03;

using Checks = std::set<std::pair<Metric, Case>>;

/// A limit that was broken from the start has no step, and so never gets an alert.
bool stays_broken(const Connection& db, const Budget& budget, const Case& subject,
                  std::span<const HistoryEntry> results) {
  constexpr std::size_t enough = 3;
  if (budget.is_relative() || results.size() < enough) return false;
  const auto is_it = [&](const Case& one) { return one == subject; };
  return std::ranges::all_of(results.last(enough), [&](const HistoryEntry& result) {
    const auto headroom =
        least_headroom(budget, lines_of(db, {&result, 1}, budget.metric.label(), is_it));
    return headroom && headroom->is_broken();
  });
}

/// `ends` are the base, if there is one, and the newest of `results`.
Json budgets_json(const Connection& db, std::span<const Budget> budgets,
                  std::span<const HistoryEntry> ends, std::span<const HistoryEntry> results,
                  const Checks& confirmed) {
  Json list = Json::array();
  for (const Budget& budget : budgets) {
    const std::string label = budget.metric.label();
    const auto headroom = least_headroom(
        budget, lines_of(db, ends, label, std::bind_front(covers_line, std::cref(budget))));
    if (!headroom) continue;
    // Two points of a history are too little to say so of a time.
    const bool is_sure = (budget.metric.is_counter() && !budget.is_relative()) ||
                         confirmed.contains({budget.metric, headroom->subject}) ||
                         stays_broken(db, budget, headroom->subject, results);
    const char* beyond = is_sure ? "over" : "unconfirmed";
    list.emplace_back(case_fields(headroom->subject))
        .update({{"metric", label},
                 {"unit", budget.metric.quantity.unit},
                 {"budget", budget.describe_limit()},
                 {"state", headroom->is_broken() ? beyond : "within"},
                 {"value", headroom->value},
                 {"limit", headroom->allowance.limit},
                 {"base", headroom->allowance.from},
                 {"used", headroom->used()}});
  }
  return list;
}

const char* state_of(const Json& standing) {
  const char* state = "within";
  for (const Json& budget : standing["budgets"]) {
    if (budget["state"] == "over") return "over";
    // An increase between two points is often noise, and is being looked into if it is not.
    if (budget["state"] == "unconfirmed" && budget["base"].is_null()) state = "unconfirmed";
  }
  return standing["alerts"].empty() ? state : "over";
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

Json standing_document(const Connection& db, WatchedProject& project, const Branch& branch) {
  Json json{{"name", branch.name},
            {"class", text_or_null(branch.machine_class)},
            {"tip", branch.tip},
            {"orphaned", branch.deleted},
            {"anchor", text_or_null(branch.anchor)},
            {"machine", text_or_null(branch.machine)},
            {"state", "empty"},
            {"newest", nullptr},
            {"since", nullptr},
            {"failed_since", 0}};
  for (const char* list : {"cases", "alerts", "budgets", "entities_at_60_fps", "moved"})
    json[list] = Json::array();
  const std::vector<HistoryEntry> results = newest_results(db, branch, recent_results);
  if (results.empty()) return json;
  const HistoryEntry& newest = results.back();
  (json["newest"] = newest.commit)["run"] = newest.run;

  const std::vector<HistoryEntry> later =
      history_of(db, branch, {.machine = branch.machine, .oldest = newest.position + 1});
  json["failed_since"] =
      std::ranges::count_if(later, [](const HistoryEntry& one) { return !one.failure.empty(); });

  // An increase stays spent until its alert is closed, however many commits follow it.
  Position first_spender = newest.position, last_closed = -1;
  Checks confirmed;
  for (const Alert& alert : alerts_on(db, branch)) {
    if (alert.state == AlertState::resolved) continue;
    const Position landed = position_of(db, branch, alert.landed_in).value();
    if (!alert.awaits_fix()) {
      last_closed = std::max(last_closed, landed);
      continue;
    }
    json["alerts"].push_back(alert.id);
    first_spender = std::min(first_spender, landed);
    for (const Change& broken : alert.changes) confirmed.emplace(broken.metric, broken.subject);
  }
  std::vector<HistoryEntry> ends;
  if (const auto base = result_up_to(db, branch, first_spender - 1)) ends = {*base};
  if (json["alerts"].empty() && !ends.empty() && last_closed > ends[0].position) ends = {newest};
  if (!ends.empty()) json["since"] = ends[0].commit.hash;
  ends.push_back(newest);
  json["budgets"] =
      budgets_json(db, project.configs().at(newest.commit.hash)->budgets, ends, results, confirmed);
  json["state"] = state_of(json);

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
  if (standing["state"] == "unconfirmed") look = {"in doubt", "#855400"};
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
