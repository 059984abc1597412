#include "perfd/http/api.hpp"

namespace perfd::http {

Response get_runs(Service& service, const Request& request) {
  const RunFilter filter{parameter(request, "project"), parameter(request, "commit"),
                         choice_parameter<RunSource>(request, "source"), before_of(request),
                         limit_of(request)};
  return json_response({{"runs", service.store.read(list_runs, filter)}});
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

Response post_exclusion(Service& service, const Request& request) {
  const bool excluded = body_of(request, "ExclusionRequest")["excluded"];
  const RunListing run = service.store.write([&](Connection& db) {
    set_excluded(db, id_of(request), excluded);
    return or_not_found(find_run(db, id_of(request)), "run", request);
  });
  service.wake();
  return json_response(run);
}

Response get_comparisons(Service& service, const Request& request) {
  const std::string base = parameter(request, "base");
  const std::string head = parameter(request, "head");
  if (base.empty() != head.empty()) throw Refusal{400, "base and head go together"};
  return json_response({{"comparisons", service.store.read([&](auto& db) {
                           return base.empty() ? newest_comparisons(db, limit_of(request))
                                               : comparisons_of(db, base, head);
                         })}});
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
