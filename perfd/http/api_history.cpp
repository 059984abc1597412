#include <algorithm>

#include "perfd/formats/run_file.hpp"
#include "perfd/history/check_line.hpp"
#include "perfd/http/api.hpp"
#include "perfd/http/chart.hpp"
#include "perfd/http/json_writer.hpp"
#include "perfd/service/watch/ladders.hpp"
#include "perfd/stats/changepoints.hpp"
#include "perfd/verdict/budget_rule.hpp"

namespace perfd::http {
namespace {

/// What a history in detail marks its commits with.
struct Marks {
  Tags tags;
  /// Those that landed among them.
  std::vector<Alert> alerts;
  std::map<std::string, Id> excluded_runs;
};

Marks marks_of(const Connection& db, const Chart& chart) {
  if (chart.entries.empty()) return {};
  Marks marks{chart.project.tags(), alerts_on(db, chart.branch)};
  std::erase_if(marks.alerts, [&](const Alert& alert) {
    return position_of(db, chart.branch, alert.landed_in) < chart.entries.front().position;
  });
  if (std::ranges::count(chart.entries, 0, &HistoryEntry::run) > 0)
    marks.excluded_runs = excluded_runs(db, chart.branch, chart.machine);
  return marks;
}

/// All of the branch's, newest first.
Json tags_json(const Connection& db, const Chart& chart, const Tags& tags) {
  std::map<Position, std::string> by_age;
  for (const auto& [commit, names] : tags) {
    if (const auto place = position_of(db, chart.branch, commit))
      by_age[chart.entries.back().position - *place] = commit;
  }
  Json list = Json::array();
  for (const auto& [age, commit] : by_age) {
    for (const std::string& name : tags.at(commit))
      list.push_back({{"name", name}, {"hash", commit}, {"age", age}});
  }
  return list;
}

Json alerts_json(const Chart& chart, const Case& subject, std::span<const Alert> alerts) {
  const auto is_of_line = [&](const Change& change) {
    if (chart.metric == capacity_metric) return bears_on_capacity(change, subject);
    return change.subject == subject && change.metric.label() == chart.metric;
  };
  Json list = Json::array();
  for (const Alert& alert : alerts) {
    list.push_back({{"id", alert.id},
                    {"state", spelling(alert.state)},
                    {"landed_in", alert.landed_in},
                    {"fixed_by", text_or_null(alert.fixed_by)},
                    {"concerns_it", alert.kind != AlertKind::broken &&
                                        std::ranges::any_of(alert.changes, is_of_line)}});
  }
  return list;
}

/// Each budget's limit on the line. That of one on a change counts `from` a steady value.
Json limits_json(const Chart& chart, const Case& subject, double from) {
  Json limits = Json::array();
  for (const Budget& budget : chart.config->budgets) {
    if (budget.metric.label() != chart.metric || !covers_line(budget, subject)) continue;
    const double limit =
        allowance_of(budget, budget.is_relative() ? std::optional{from} : std::nullopt).limit;
    limits.push_back({{"budget", budget.describe_limit()},
                      {"limit", limit},
                      {"relative", budget.is_relative()}});
  }
  return limits;
}

struct EndsOfChange {
  std::optional<std::size_t> chosen, base;
};

/// The results that stand for the two commits asked for, which need have none of their own: a
/// bisection adds nothing to the history. By default, the base is the result before the chosen one.
EndsOfChange ends_of_change(const Chart& chart, std::span<const std::size_t> results) {
  EndsOfChange ends;
  auto after_base = results.begin();
  if (chart.chosen) {
    after_base = std::ranges::lower_bound(results, *chart.chosen);
    if (after_base != results.end()) ends.chosen = *after_base;
  }
  if (chart.base) after_base = std::ranges::upper_bound(results, *chart.base);
  if (after_base != results.begin()) ends.base = *std::prev(after_base);
  return ends;
}

void write_series(JsonWriter& out, const Chart& chart, const Case& subject, const Line& line,
                  const Marks& marks) {
  Json fields = case_fields(subject);
  if (chart.top_rungs.contains(subject)) fields["top_rung"] = chart.top_rungs.at(subject);
  if (chart.in_detail) {
    const auto [steady, places] = results_in(line);
    const auto [chosen, base] = ends_of_change(chart, places);
    if (chosen) fields["chosen"] = *chosen;
    if (base) fields["base"] = *base;
    fields["budgets"] =
        limits_json(chart, subject, line[base.value_or(chosen.value_or(places.back()))]->steady);
    fields["alerts"] = alerts_json(chart, subject, marks.alerts);
    fields["change_points"] = Json::array();
    for (const ChangePoint& change : find_change_points(steady))
      fields["change_points"].push_back(places[change.index]);
  }
  out.open(fields);
  std::vector<double> values(line.size());
  const auto column = [&](const char* name, auto field, bool for_uploads) {
    for (std::size_t index = 0; index < line.size(); ++index) {
      std::optional<double> value;
      if (line[index] && (for_uploads || !chart.entries[index].uploaded))
        value = (*line[index]).*field;
      values[index] = value.value_or(NAN);
    }
    out.numbers(name, values);
  };
  column("values", &Point::raw, true);
  column("steady", &Point::steady, false);
  if (chart.in_detail) {
    column("errors", &Point::error, true);
    column("anchor", &Point::anchor, false);
  }
  out.close('}');
}

void write_commits(JsonWriter& out, const Chart& chart, const Marks& marks) {
  const auto& [tags, alerts, excluded] = marks;
  using std::string_view_literals::operator""sv;
  using Quoted = JsonWriter::Quoted;
  std::map<std::string, Id> alert_at;
  for (const Alert& alert : alerts) {
    if (alert.state != AlertState::false_alarm) alert_at[alert.landed_in] = alert.id;
  }
  out.open_array("commits");
  for (const HistoryEntry& entry : chart.entries) {
    const Commit& commit = entry.commit;
    out.pieces(R"({"hash":)"sv, Quoted{commit.hash}, R"(,"author":)"sv, Quoted{commit.author},
               R"(,"committed_at":)"sv, commit.committed_at, R"(,"subject":)"sv,
               Quoted{commit.subject}, R"(,"run":)"sv,
               entry.run != 0 ? std::to_string(entry.run) : "null", R"(,"failure":)"sv,
               JsonWriter::quoted_or_null(entry.failure), R"(,"anchor":)"sv,
               JsonWriter::quoted_or_null(entry.anchor),
               entry.under_load ? R"(,"under_load":true)"sv : R"(,"under_load":false)"sv);
    if (tags.contains(commit.hash)) out.key("tags").raw(to_text(tags.at(commit.hash)));
    if (alert_at.contains(commit.hash)) out.key("alert").raw(std::to_string(alert_at[commit.hash]));
    if (entry.run == 0 && excluded.contains(commit.hash))
      out.key("excluded_run").raw(std::to_string(excluded.at(commit.hash)));
    out.close('}');
  }
  out.close(']');
}

}  // namespace

Response get_history(Service& service, const Request& request) {
  Chart chart{service, request, Chart::Of::commits};
  Marks marks;
  if (chart.in_detail) {
    service.store.read([&](const Connection& db) {
      marks = marks_of(db, chart);
      chart.json["tags"] = tags_json(db, chart, marks.tags);
    });
    chart.json["older"] = chart.entries.empty() ? 0 : chart.entries.front().position;
  }
  JsonWriter out;
  // Room that goes unused costs nothing, and running out of it a copy of the whole.
  constexpr std::size_t ample_commit_bytes = 500, ample_point_bytes = 50;
  out.text.reserve(chart.entries.size() *
                   (ample_commit_bytes + ample_point_bytes * chart.lines.size()));
  out.open(chart.json);
  write_commits(out, chart, marks);
  out.open_array("series");
  for (const auto& [subject, line] : chart.lines) write_series(out, chart, subject, line, marks);
  return {.body = std::move(out.text += "]}\n")};
}

Response get_change_points(Service& service, const Request& request) {
  Chart chart{service, request, Chart::Of::results};
  Json& changes = chart.json["changes"] = Json::array();
  for (const auto& [subject, line] : chart.lines) {
    const Results results = results_in(line);
    for (const auto& [index, before, after] : find_change_points(results.steady)) {
      changes.emplace_back(case_fields(subject))
          .update({{"commit", chart.entries[results.places[index]].commit.hash},
                   {"before", before},
                   {"after", after}});
    }
  }
  return json_response(chart.json);
}

}  // namespace perfd::http
