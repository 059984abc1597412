// What is worked out from a run's frames when it is asked for.
#include "perfd/explain/compare.hpp"
#include "perfd/formats/run_file.hpp"
#include "perfd/formats/summary_file.hpp"
#include "perfd/http/api.hpp"
#include "perfd/model/picture.hpp"
#include "perfd/report/render.hpp"
#include "perfd/support/text.hpp"

namespace perfd::http {
namespace {

Run run_with_frames(const Service& service, const std::string& id) {
  const auto file = service.store.read(run_file, parse_number<Id>(id).value_or(0));
  if (!file) throw Refusal{404, "there is no run {}", id};
  // It passed its schema when it was stored.
  const Json json = parse_json(*file);
  if (json.value("thinned", false)) {
    throw Refusal{409, "retention has dropped the frames of run {}; queue its commit again", id};
  }
  return read_run(json, "the stored run");
}

CaseRecord case_of_run(const Service& service, const std::string& id, const Request& request) {
  Run run = run_with_frames(service, id);
  const auto found = std::ranges::find_if(
      run.cases, [&](auto& entry) { return is_asked_for(entry.first, request); });
  if (found == run.cases.end()) throw Refusal{404, "run {} has no such case", id};
  return std::move(found->second);
}

std::string picture_of_run(const Service& service, const std::string& id, const Request& request) {
  std::string png = case_of_run(service, id, request).picture;
  if (png.empty()) throw Refusal{404, "run {} has no picture of this case", id};
  return png;
}

/// One that perfd has made of the same two commits is far better evidence than two runs.
std::optional<Response> paired_comparison(const Connection& db, const RunListing& base,
                                          const RunListing& head) {
  if (base.dirty || head.dirty) return std::nullopt;
  for (const StoredComparison& one : comparisons_of(db, base.commit, head.commit)) {
    if (one.suite == head.suite && find_run(db, one.head_run)->machine == head.machine)
      return comparison_response(db, one);
  }
  return std::nullopt;
}

}  // namespace

Response get_trace(Service& service, const Request& request) {
  const CaseRecord record = case_of_run(service, request.path.at(3), request);
  Json json = trace_json(
      record.preferring(parse_spelling<Pace>(parameter(request, "pace")).value_or(Pace::alone)));
  json["has_picture"] = !record.picture.empty();
  return json_response(json);
}

Response get_picture(Service& service, const Request& request) {
  std::string png = picture_of_run(service, request.path.at(3), request);
  if (const std::string against = parameter(request, "against"); !against.empty()) {
    const std::string before = picture_of_run(service, against, request);
    png = refusing_with(409, [&] {
      return highlight_changes(Picture::decode(before), Picture::decode(png)).to_png();
    });
  }
  return {200, std::move(png), "image/png"};
}

Response get_run_csv(Service& service, const Request& request) {
  const std::string summary = thinned_run_file(get_run_summary(service, request).body);
  return {200, run_csv(summarize_run_file(summary, "the stored run").summary),
          "text/csv; charset=utf-8"};
}

Response get_diff(Service& service, const Request& request) {
  const auto listing = [&](const char* side) {
    const Id id = number_parameter(request, side, {.least = 1});
    if (auto run = service.store.read(find_run, id)) return *run;
    throw Refusal{404, "{} must be the id of a run, and there is no run {}", side, id};
  };
  const RunListing base = listing("base");
  const RunListing head = listing("head");
  if (auto paired = service.store.read(paired_comparison, base, head)) return std::move(*paired);

  std::vector<Budget> budgets;
  for (WatchedProject& project : service.projects) {
    if (project.settings().name == base.project) budgets = project.config_of(base.commit)->budgets;
  }
  const Run before = run_with_frames(service, std::to_string(base.id));
  const Run after = run_with_frames(service, std::to_string(head.id));
  const Report report{before, after,
                      refusing_with(409, [&] { return compare(before, after, budgets); })};
  const auto commit = [](const RunListing& run) {
    return text_or_null(run.dirty ? "" : run.commit);
  };
  return json_response({{"project", head.project},
                        {"class", text_or_null(head.machine_class)},
                        {"base", commit(base)},
                        {"head", commit(head)},
                        {"base_run", base.id},
                        {"head_run", head.id},
                        {"report", verdict_json(report)}});
}

}  // namespace perfd::http
