#include "perfd/formats/run_file.hpp"
#include "perfd/history/check_line.hpp"
#include "perfd/http/api.hpp"
#include "perfd/http/json_writer.hpp"
#include "perfd/service/watch/ledger.hpp"
#include "perfd/service/watch/overview.hpp"
#include "perfd/stats/changepoints.hpp"
#include "perfd/store/history_cache.hpp"
#include "perfd/verdict/budget_rule.hpp"

namespace perfd::http {
namespace {

constexpr std::size_t max_history_points = 200'000;

/// One with no commits if the project's first branch has not been seen yet.
Branch branch_of(const Connection& db, const WatchedProject& project, const Request& request) {
  const std::string name = parameter(request, "branch");
  const std::string machine_class = class_named(project, parameter(request, "class"));
  if (name.empty()) {
    const std::vector<Branch> live = project.branches(db, machine_class);
    return live.empty() ? Branch{.project = project.settings().name, .machine_class = machine_class}
                        : live.front();
  }
  if (auto branch = find_branch(db, project.settings().name, name, machine_class)) return *branch;
  throw Refusal{404, "{} has not followed a branch \"{}\"", project.settings().name, name};
}

/// The cases that are asked for, up to the limit on points.
CaseFilter case_filter(const Request& request, std::size_t commits) {
  return [&request, commits, points = std::size_t{0}](const Case& subject) mutable {
    if (!is_asked_for(subject, request)) return false;
    points += commits;
    if (points <= max_history_points) return true;
    throw Refusal{400,
                  "that is over the limit of {} points; lower the limit, or narrow "
                  "it by scene, size or entities",
                  max_history_points};
  };
}

/// What `history` and `changepoints` are both asked for.
struct Chart {
  Chart(Service& service, const Request& request, bool results_only)
      : project{project_named(service, parameter(request, "project"))},
        metric{parameter(request, "metric", "frame_ms.median")} {
    service.store.read([&](const Connection& db) { choose_branch_and_machine(db, request); });
    history = results_only ? read_results(service.store, limit_of(request))
                           : service.store.histories().newest(branch, machine, limit_of(request));
    entries = history.entries;
    service.store.read([&](const Connection& db) {
      for (const HistoryEntry& entry : entries) {
        if (entry.run != 0) newest = {&entry, 1};
      }
      json = {{"project", branch.project},
              {"branch", branch.name},
              {"class", text_or_null(branch.machine_class)},
              {"orphaned", branch.deleted},
              {"metric", metric},
              {"metrics", metrics_of(db, newest.empty() ? 0 : newest[0].run)},
              {"machine", machine},
              {"machines", machines}};
      const bool wants_one = number_parameter(request, "one", {.most = 1}) == 1;
      lines = lines_of(db, entries, metric,
                       wants_one ? choose_one(db, request) : case_filter(request, entries.size()));
    });
    if (!newest.empty()) config = project.config_of(newest[0].commit.hash);
    const Quantity quantity = Metric::parse_label(metric, config->channels).quantity;
    json.update({{"unit", quantity.unit}, {"better", spelling(quantity.better)}});
  }

  void choose_branch_and_machine(const Connection& db, const Request& request) {
    branch = branch_of(db, project, request);
    machines = list_machines(db);
    machine = parameter(request, "machine");
    if (machine.empty()) machine = branch.machine;
    // Another class's results must not stand in for those that this one lacks.
    if (machine.empty() && !machines.empty() && branch.machine_class.empty())
      machine = machines.front();
  }

  SharedHistory read_results(const Store& store, std::size_t limit) const {
    const auto results = std::make_shared<const std::vector<HistoryEntry>>(
        store.read(history_of, branch,
                   HistoryRange{.machine = machine, .limit = limit, .results_only = true}));
    return {*results, results};
  }

  /// Lists the newest run's cases, and picks the one asked for, or else the first scene's heaviest.
  CaseFilter choose_one(const Connection& db, const Request& request) {
    json["cases"] = Json::array();
    std::optional<Case> asked_for, heaviest;
    for (const auto& [subject, line] : lines_of(db, newest, metric, any_case)) {
      json["cases"].push_back(case_fields(subject));
      if (!heaviest || heaviest->scene == subject.scene) heaviest = subject;
      if (request.query.contains("scene") && is_asked_for(subject, request)) asked_for = subject;
    }
    if (!request.query.contains("scene")) asked_for = heaviest;
    // One that the newest run lacks may still be in the older ones.
    return [&request, asked_for](const Case& subject) mutable {
      if (!asked_for && is_asked_for(subject, request)) asked_for = subject;
      return subject == asked_for;
    };
  }

  WatchedProject& project;
  std::string metric;
  Branch branch;
  std::string machine;
  std::vector<std::string> machines;
  SharedHistory history;
  std::span<const HistoryEntry> entries;
  /// The last of them that has a run, if any has.
  std::span<const HistoryEntry> newest;
  /// Of that commit.
  SharedConfig config = std::make_shared<const Config>();
  std::map<Case, Line> lines;
  Json json = Json::object();
};

/// Each budget's limit on the line: for one on a change, what the next commit may reach.
Json limits_json(const Chart& chart, const Case& subject, std::span<const double> steady) {
  Json limits = Json::array();
  for (const Budget& budget : chart.config->budgets) {
    if (budget.metric.label() != chart.metric || !covers_line(budget, subject)) continue;
    const double limit =
        allowance_of(budget, budget.is_relative() ? std::optional{steady.back()} : std::nullopt)
            .limit;
    limits.push_back({{"budget", budget.describe_limit()},
                      {"limit", limit},
                      {"relative", budget.is_relative()}});
  }
  return limits;
}

void write_series(JsonWriter& out, const Chart& chart, const Case& subject, const Line& line,
                  bool in_detail) {
  Json fields = case_fields(subject);
  if (in_detail) {
    const auto [steady, places] = results_in(line);
    fields["budgets"] = limits_json(chart, subject, steady);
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
  if (in_detail) {
    column("errors", &Point::error, true);
    column("anchor", &Point::anchor, false);
  }
  out.close('}');
}

void write_commits(JsonWriter& out, const Chart& chart, std::span<const Alert> alerts,
                   const Tags& tags) {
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
    out.close('}');
  }
  out.close(']');
}

}  // namespace

Response get_overview(Service& service, const Request&) {
  Json projects = Json::array();
  service.store.read([&](const Connection& db) {
    for (WatchedProject& project : service.projects) {
      Json json{{"name", project.settings().name}, {"branches", Json::array()}};
      for (const Survey& survey : survey_project(db, project))
        json["branches"].push_back(overview_document(db, project, survey));
      projects.push_back(std::move(json));
    }
  });
  return json_response({{"projects", std::move(projects)}});
}

Response get_badge(Service& service, const Request& request) {
  WatchedProject& project = project_named(service, parameter(request, "project"));
  const Survey survey = service.store.read(
      [&](auto& db) { return survey_branch(db, project, branch_of(db, project, request)); });
  return {200,
          badge_of(survey.standing),
          "image/svg+xml",
          {{"Cross-Origin-Resource-Policy", "cross-origin"}}};
}

Response get_history(Service& service, const Request& request) {
  const bool in_detail = number_parameter(request, "detail", {.most = 1}) == 1;
  const Chart chart{service, request, false};
  JsonWriter out;
  // Room that goes unused costs nothing, and running out of it a copy of the whole.
  constexpr std::size_t ample_commit_bytes = 500, ample_point_bytes = 50;
  out.text.reserve(chart.entries.size() *
                   (ample_commit_bytes + ample_point_bytes * chart.lines.size()));
  out.open(chart.json);
  if (in_detail) {
    write_commits(out, chart, service.store.read(alerts_on, chart.branch), chart.project.tags());
  } else {
    write_commits(out, chart, {}, {});
  }
  out.open_array("series");
  for (const auto& [subject, line] : chart.lines)
    write_series(out, chart, subject, line, in_detail);
  return {.body = std::move(out.text += "]}\n")};
}

Response get_change_points(Service& service, const Request& request) {
  Chart chart{service, request, true};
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

Response get_ledger(Service& service, const Request& request) {
  WatchedProject& project = project_named(service, parameter(request, "project"));
  if (parameter(request, "since").empty()) throw Refusal{400, "since must name a tag or a commit"};
  const std::string since = resolve_revision(project, parameter(request, "since"));
  return service.store.read([&](const Connection& db) {
    const auto choose = std::bind_front(case_filter, std::cref(request));
    const Branch branch = branch_of(db, project, request);
    return json_response(refusing_with(
        400, [&] { return ledger_document(db, project.clone(), branch, since, choose); }));
  });
}

}  // namespace perfd::http
