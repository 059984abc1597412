#include "perfd/http/api.hpp"
#include "perfd/service/watch/ladders.hpp"
#include "perfd/store/history.hpp"

namespace perfd::http {
namespace {

JobRequest measurement_of(const RunListing& run) {
  return {.project = run.project,
          .suite = run.suite,
          .head = run.commit,
          .priority = priority::by_hand,
          .machine_class = run.machine_class};
}

/// Returns the job, or 0 if the commit has another result, or no branch would show one.
Id measure_again(Connection& db, const Service& service, const RunListing& run,
                 const Token& caller) {
  JobRequest wanted = measurement_of(run);
  wanted.requested_by = caller.name;
  for (const WatchedProject& project : service.projects) {
    if (project.settings().name != run.project) continue;
    for (const Branch& branch : project.branches(db, run.machine_class)) {
      if (branch.suite == run.suite && position_of(db, branch, run.commit) &&
          !is_measured(db, run.commit, branch))
        return queue_by_hand(db, project, wanted).id;
    }
  }
  return 0;
}

/// A commit's newest run stands for it, so the later ones must make way. Returns those.
std::vector<Id> put_back(Connection& db, const RunListing& run) {
  std::vector<Id> replaced;
  for (Id later = 0;
       (later = measured_run(db, run.commit, run.suite, run.machine).value()) != run.id;)
    set_excluded(db, replaced.emplace_back(later), true);
  if (std::optional<Job> job = find_equivalent(db, measurement_of(run)); job && !job->has_ended()) {
    job->state = JobState::skipped;
    update_job(db, *job);
  }
  return replaced;
}

}  // namespace

Response get_runs(Service& service, const Request& request) {
  const RunFilter filter{choice_parameter<RunSource>(request, "source"),
                         flag_parameter(request, "excluded")};
  return json_response(
      {{"runs", service.store.read(list_runs, list_filter_of(service, request), filter)}});
}

Response post_run(Service& service, const Request& request) {
  const PreparedRun run = refusing_with(400, [&] { return PreparedRun{request.body, "the body"}; });
  return json_response(
      {{"id", service.store.write([&](auto& db) { return add_run(db, run, {}); })}});
}

Response get_run(Service& service, const Request& request) {
  return {.body = or_not_found(service.store.read(run_file, id_of(request)), "run", request)};
}

Response get_run_listing(Service& service, const Request& request) {
  return json_response(or_not_found(service.store.read(find_run, id_of(request)), "run", request));
}

Response get_run_summary(Service& service, const Request& request) {
  return {.body = or_not_found(service.store.read(run_summary, id_of(request)), "run", request)};
}

Response get_ladders(Service& service, const Request& request) {
  return json_response(service.store.read([&](const Connection& db) {
    return ladders_document(db, or_not_found(find_run(db, id_of(request)), "run", request));
  }));
}

Response post_exclusion(Service& service, const Request& request) {
  const bool excluded = body_of(request, "ExclusionRequest")["excluded"];
  const Json reply = service.store.write([&](Connection& db) {
    const RunListing before = or_not_found(find_run(db, id_of(request)), "run", request);
    set_excluded(db, before.id, excluded);
    Json json = find_run(db, before.id).value();
    json.update({{"job", nullptr}, {"replaces", Json::array()}});
    if (before.source != RunSource::measured) return json;
    unsettle(db, before.commit, before.machine_class);
    if (excluded) json["job"] = number_or_null(measure_again(db, service, before, request.caller));
    if (!excluded) json["replaces"] = put_back(db, before);
    return json;
  });
  service.wake();
  return json_response(reply);
}

Response get_comparisons(Service& service, const Request& request) {
  const ComparisonFilter filter{parameter(request, "base"), parameter(request, "head"),
                                choice_parameter<Verdict>(request, "verdict")};
  if (filter.base.empty() != filter.head.empty()) throw Refusal{400, "base and head go together"};
  return json_response(
      {{"comparisons",
        service.store.read(list_comparisons, list_filter_of(service, request), filter)}});
}

Response get_comparison(Service& service, const Request& request) {
  return service.store.read([&](const Connection& db) {
    return comparison_response(
        db, or_not_found(find_comparison(db, id_of(request)), "comparison", request));
  });
}

Response comparison_response(const Connection& db, const StoredComparison& comparison) {
  Json json = comparison;
  json["report"] = parse_json(comparison_report(db, comparison.id));
  return json_response(json);
}

}  // namespace perfd::http
