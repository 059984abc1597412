#include <algorithm>
#include <charconv>

#include "perfd/core/changepoints.hpp"
#include "perfd/formats/run_file.hpp"
#include "perfd/http/api.hpp"
#include "perfd/service/ledger.hpp"
#include "perfd/store/history.hpp"

namespace perfd::http {
namespace {

constexpr std::size_t max_history_points = 200'000;
constexpr const char* default_metric = "frame_ms.median";

/// One with no commits if the project's first branch has not been seen yet.
Branch branch_of(const Connection& db, const Follower& project, const Request& request) {
  const std::string name = parameter(request, "branch");
  if (name.empty()) {
    const std::vector<Branch> live = project.branches(db);
    return live.empty() ? Branch{.project = project.settings().name} : live.front();
  }
  if (auto branch = find_branch(db, project.settings().name, name)) return *branch;
  throw Refusal{404,
                fmt::format("{} has not followed a branch \"{}\"", project.settings().name, name)};
}

/// Applies `scene`, `size` and `entities`, and the limit on points.
std::function<bool(const Case&)> case_filter(const Request& request, std::size_t commits) {
  return [scene = parameter(request, "scene"), size = parameter(request, "size"),
          entities = number_parameter(request, "entities", -1, 0, INT32_MAX), commits,
          points = std::size_t{0}](const Case& subject) mutable {
    if ((!scene.empty() && scene != subject.scene) ||
        (!size.empty() && size != to_string(subject.size)) ||
        (entities >= 0 && entities != subject.entities)) {
      return false;
    }
    if ((points += commits) <= max_history_points) return true;
    throw Refusal{400,
                  fmt::format("that is over the limit of {} points; lower the limit, or narrow "
                              "it by scene, size or entities",
                              max_history_points)};
  };
}

/// What `history` and `changepoints` are both asked for.
struct Chart {
  Chart(Service& service, const Request& request, bool results_only) {
    const Follower& project = project_named(service, parameter(request, "project"));
    const std::string metric = parameter(request, "metric", default_metric);
    service.store.read([&](const Connection& db) {
      const Branch branch = branch_of(db, project, request);
      const std::vector<std::string> machines = list_machines(db);
      std::string machine = parameter(request, "machine");
      if (machine.empty()) machine = branch.machine;
      if (machine.empty() && !machines.empty()) machine = machines.front();
      entries = history_of(
          db, branch,
          {.machine = machine, .limit = limit_of(request), .results_only = results_only});
      lines = lines_of(db, entries, metric, case_filter(request, entries.size()));

      const auto newest =
          std::find_if(entries.rbegin(), entries.rend(), [](auto& one) { return one.run != 0; });
      json = {{"project", branch.project},
              {"branch", branch.name},
              {"orphaned", branch.deleted},
              {"metric", metric},
              {"metrics", metrics_of(db, newest != entries.rend() ? newest->run : 0)},
              {"machine", machine},
              {"machines", machines}};
    });
  }

  std::vector<HistoryEntry> entries;
  std::map<Case, Line> lines;
  Json json = Json::object();
};

/// Without its closing brace, so that more can follow.
std::string open_object(const Json& object) {
  std::string text = to_text(object);
  text.pop_back();
  return text;
}

template <typename Number>
void append_number(std::string& text, Number number) {
  std::array<char, 32> digits;
  text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
}

/// Tens of thousands of numbers are written as they are read: a tree of them would take most of a
/// request's time. `append` returns false for a null.
template <typename Append>
void append_column(std::string& text, const char* name, const Line& line, Append append) {
  text += fmt::format(",\"{}\":[", name);
  for (std::size_t index = 0; index < line.size(); ++index) {
    if (index > 0) text += ',';
    if (!line[index] || !append(*line[index], index)) text += "null";
  }
  text += ']';
}

void append_series(std::string& text, const Case& subject, const Line& line,
                   std::span<const HistoryEntry> entries, bool in_detail) {
  // A ratio has nothing like a double's precision, and a float is half the digits.
  const auto estimate = [&](double value) {
    return append_number(text, static_cast<float>(value)), true;
  };
  const auto exact = [&](double value) { return append_number(text, value), true; };
  text += open_object(case_fields(subject));
  append_column(text, "values", line, [&](const Point& point, auto) { return exact(point.raw); });
  append_column(text, "steady", line, [&](const Point& point, std::size_t index) {
    return !entries[index].uploaded &&
           (point.anchor ? estimate(point.steady) : exact(point.steady));
  });
  if (in_detail) {
    append_column(text, "errors", line,
                  [&](const Point& point, auto) { return estimate(point.error); });
    append_column(text, "anchor", line, [&](const Point& point, auto) {
      return point.anchor && estimate(*point.anchor);
    });
  }
  text += '}';
}

Json branch_overview(const Connection& db, const Branch& branch) {
  Json json{{"name", branch.name},
            {"tip", branch.tip},
            {"orphaned", branch.deleted},
            {"anchor", text_or_null(branch.anchor)},
            {"machine", text_or_null(branch.machine)},
            {"newest", nullptr},
            {"cases", Json::array()},
            {"alerts", Json::array()}};
  const auto newest =
      history_of(db, branch, {.machine = branch.machine, .limit = 1, .results_only = true});
  for (const HistoryEntry& entry : newest)
    (json["newest"] = document(entry.commit))["run"] = entry.run;
  for (const auto& [subject, line] :
       lines_of(db, newest, default_metric, [](auto&) { return true; })) {
    json["cases"]
        .emplace_back(case_fields(subject))
        .update({{"value", line[0]->raw}, {"steady", line[0]->steady}});
  }
  for (const Alert& alert : unfixed_alerts(db, branch)) json["alerts"].push_back(alert.id);
  return json;
}

}  // namespace

Response get_overview(Service& service, const Request&) {
  Json projects = Json::array();
  service.store.read([&](const Connection& db) {
    const std::vector<Branch> branches = list_branches(db);
    for (const Follower& project : service.projects) {
      Json json{{"name", project.settings().name}, {"branches", Json::array()}};
      for (const Branch& branch : branches) {
        if (branch.project == project.settings().name)
          json["branches"].push_back(branch_overview(db, branch));
      }
      projects.push_back(std::move(json));
    }
  });
  return json_response({{"projects", std::move(projects)}});
}

Response get_history(Service& service, const Request& request) {
  const bool in_detail = number_parameter(request, "detail", 0, 0, 1) == 1;
  Chart chart{service, request, false};
  Json& commits = chart.json["commits"] = Json::array();
  for (const HistoryEntry& entry : chart.entries) {
    Json& commit = commits.emplace_back(document(entry.commit));
    commit["run"] = number_or_null(entry.run);
    commit["failure"] = text_or_null(entry.failure);
    commit["anchor"] = text_or_null(entry.anchor);
    commit["under_load"] = entry.under_load;
  }

  std::string text = open_object(chart.json) + ",\"series\":[";
  for (const auto& [subject, line] : chart.lines) {
    if (text.back() != '[') text += ',';
    append_series(text, subject, line, chart.entries, in_detail);
  }
  text += "]}\n";
  return {.body = std::move(text)};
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
  Follower& project = project_named(service, parameter(request, "project"));
  if (parameter(request, "since").empty()) throw Refusal{400, "since must name a tag or a commit"};
  const std::string since = resolve_revision(project, parameter(request, "since"));
  return service.store.read([&](const Connection& db) {
    try {
      return json_response(ledger_document(db, branch_of(db, project, request), since,
                                           std::bind_front(case_filter, std::cref(request))));
    } catch (const Error& error) {
      throw Refusal{400, error.what()};
    }
  });
}

}  // namespace perfd::http
