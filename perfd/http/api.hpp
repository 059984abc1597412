// The handlers, as schemas/openapi.json describes them, and what they share.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "perfd/http/server.hpp"
#include "perfd/service/documents.hpp"
#include "perfd/service/service.hpp"
#include "perfd/support/spelling.hpp"

namespace perfd::http {

using Handler = Response(Service& service, const Request& request);

Handler get_overview, get_badge, get_history, get_change_points, get_ledger;
Handler get_runs, post_run, get_run, get_run_listing, get_run_summary, get_ladders, post_exclusion;
Handler get_commits, get_scenes;
Handler get_trace, get_frame, get_picture, get_run_csv, get_diff;
Handler get_comparisons, get_comparison;
Handler get_jobs, post_job, get_job, get_job_log, post_cancel, post_retry;
Handler post_start, post_report;
Handler get_alerts, get_alert, post_triage, post_baseline;
Handler get_health, get_session, get_status, get_tokens, post_token, post_revoke;
Response get_metrics(Service& service, const ResponseCounts& responses);

Response json_response(const Json& json);

/// Returns the job, which is one that was under way already if that does the same.
Job queue_by_hand(Connection& db, const WatchedProject& project, JobRequest wanted);

/// With its report.
Response comparison_response(const Connection& db, const StoredComparison& comparison);

// Each of the rest throws a Refusal that says what was expected.

std::string parameter(const Request& request, const std::string& name,
                      const std::string& fallback = {});
struct NumberRange {
  std::int64_t fallback = 0, least = 0, most = INT64_MAX;
};
std::int64_t number_parameter(const Request& request, const std::string& name,
                              NumberRange range = {});
std::size_t limit_of(const Request& request);
/// 0, which is the default, or 1.
bool flag_parameter(const Request& request, const std::string& name);
/// With commas between.
std::vector<std::string> list_parameter(const Request& request, const std::string& name);
ListFilter list_filter_of(Service& service, const Request& request);

template <Spelled Enum>
std::optional<Enum> choice_parameter(const Request& request, const std::string& name) {
  const std::string text = parameter(request, name);
  if (const auto choice = parse_spelling<Enum>(text); choice || text.empty()) return choice;
  throw Refusal{400, "{} is \"{}\"; expected one of {}", name, text,
                fmt::join(spellings_of(Enum{}), ", ")};
}

/// Whether it matches `scene`, `size` and `entities`, as far as they are given.
bool is_asked_for(const Case& subject, const Request& request);

/// The body, checked against that schema of openapi.json.
Json body_of(const Request& request, const std::string& schema);

/// Of /api/v1/things/{id}. 0 if it is not a number.
Id id_of(const Request& request);

/// What was found for `id_of`, or else a 404.
template <typename Thing>
Thing or_not_found(std::optional<Thing> thing, const char* noun, const Request& request) {
  if (!thing) throw Refusal{404, "there is no {} {}", noun, request.path.at(3)};
  return std::move(*thing);
}

/// An empty name means the first.
WatchedProject& project_named(Service& service, const std::string& name);
/// An empty name means the project's first.
std::string class_named(const WatchedProject& project, const std::string& name);
/// By `branch` and `class`. One with no commits if the project's first has not been seen yet.
Branch branch_of(const Connection& db, const WatchedProject& project, const Request& request);
/// A commit of the project's own repository.
std::string resolve_revision(WatchedProject& project, const std::string& revision);
/// One that retention has not thinned.
Run run_with_frames(const Service& service, const std::string& id);

}  // namespace perfd::http
