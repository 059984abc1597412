#include "perfd/http/api.hpp"

#include <nlohmann/json.hpp>

#include "perfd/core/text.hpp"
#include "perfd/formats/run_file.hpp"
#include "perfd/http/router.hpp"
#include "perfd/report/json_report.hpp"

namespace perfd::http {
namespace {

constexpr std::size_t default_limit = 100;
constexpr std::size_t max_limit = 10'000;

Response json_response(const Json& json) {
  return {.body = to_text(json) + '\n'};
}

Json text_or_null(const std::string& text) {
  return text.empty() ? Json() : Json(text);
}

std::string parameter(const Request& request, const std::string& name,
                      const std::string& fallback = {}) {
  const auto found = request.query.find(name);
  return found != request.query.end() ? found->second : fallback;
}

std::size_t limit_of(const Request& request) {
  const std::string text = parameter(request, "limit", std::to_string(default_limit));
  const std::size_t limit = parse_number<std::size_t>(text).value_or(0);
  if (limit < 1 || limit > max_limit) {
    throw Refusal{400, fmt::format("limit is \"{}\"; expected 1 to {}", text, max_limit)};
  }
  return limit;
}

/// Of /api/v1/runs/{id}.
std::string run_file_of(const Request& request, const Store& store) {
  const std::string& id = request.path.at(3);
  std::optional<std::string> file = store.run_file(parse_number<RunId>(id).value_or(0));
  if (!file) throw Refusal{404, fmt::format("there is no run {}", id)};
  return std::move(*file);
}

Run parse_upload(const Request& request) {
  try {
    return parse_run(request.body, "the body");
  } catch (const Error& error) {
    throw Refusal{400, error.what()};
  }
}

}  // namespace

Response Api::health(const Request&) const {
  return json_response({{"status", "ok"}, {"version", PERFD_VERSION}});
}

Response Api::status(const Request&) const {
  const WatchStatus status = watcher_.status();
  const std::vector<RunListing> newest = store_.runs(1);
  const bool from_store = status.project.empty() && !newest.empty();
  return json_response({{"project", text_or_null(from_store ? newest[0].project : status.project)},
                        {"branch", status.branch},
                        {"commit", text_or_null(status.commit)},
                        {"activity", text_or_null(status.activity)},
                        {"waiting", status.waiting},
                        {"problem", text_or_null(status.problem)}});
}

Response Api::list_runs(const Request& request) const {
  Json runs = Json::array();
  for (const RunListing& run : store_.runs(limit_of(request))) {
    runs.push_back({{"id", run.id},
                    {"project", run.project},
                    {"suite", run.suite},
                    {"label", run.label},
                    {"commit", text_or_null(run.commit)},
                    {"dirty", run.dirty},
                    {"machine", run.machine},
                    {"measured_at", run.measured_at},
                    {"uploaded", run.source == RunSource::uploaded}});
  }
  return json_response({{"runs", runs}});
}

Response Api::upload_run(const Request& request) const {
  const RunId id = store_.add_run(parse_upload(request), request.body, RunSource::uploaded);
  return json_response({{"id", id}});
}

Response Api::download_run(const Request& request) const {
  return {.body = run_file_of(request, store_)};
}

Response Api::summarize_run(const Request& request) const {
  return json_response(summary_json(parse_run(run_file_of(request, store_), "the stored run")));
}

Response Api::history(const Request& request) const {
  const std::string metric = parameter(request, "metric", "frame_ms.median");
  const History history =
      store_.history({metric, parameter(request, "machine"), limit_of(request)});

  Json json{{"metric", metric},
            {"metrics", history.metrics},
            {"machine", history.machine},
            {"machines", history.machines}};
  json["commits"] = json["series"] = Json::array();
  for (const auto& [commit, run, failure] : history.entries) {
    json["commits"].push_back({{"hash", commit.hash},
                               {"author", commit.author},
                               {"committed_at", commit.committed_at},
                               {"subject", commit.subject},
                               {"run", run ? Json(*run) : Json()},
                               {"failure", text_or_null(failure)}});
  }
  for (const History::Line& line : history.lines) {
    Json& values = json["series"].emplace_back(case_fields(line.subject))["values"];
    for (const std::optional<double> value : line.values) {
      values.push_back(value ? Json(*value) : Json());
    }
  }
  return json_response(json);
}

}  // namespace perfd::http
