// What is worked out from a run's frames when it is asked for.
#include "perfd/explain/hitches.hpp"
#include "perfd/formats/run_file.hpp"
#include "perfd/formats/summary_file.hpp"
#include "perfd/http/api.hpp"
#include "perfd/model/picture.hpp"
#include "perfd/report/render.hpp"
#include "perfd/support/text.hpp"

namespace perfd::http {
namespace {

Case case_of_run(const Run& run, const std::string& id, const Request& request) {
  for (const auto& [subject, record] : run.cases) {
    if (is_asked_for(subject, request)) return subject;
  }
  throw Refusal{404, "run {} has no such case", id};
}

/// Those of the case that `pace` and `round` ask for.
Samples rounds_asked_for(const Run& run, const Case& subject, const Request& request) {
  const Pace pace = parse_spelling<Pace>(parameter(request, "pace")).value_or(Pace::alone);
  Samples all{run, subject, pace};
  if (!request.query.contains("round")) return all;
  const std::size_t round = number_parameter(request, "round");
  if (round >= 1 && round <= all.rounds().size()) return all.only_round(round - 1);
  throw Refusal{404, "there is no round {}: the case has {} at this pace, counted from 1", round,
                counted(all.rounds().size(), "round")};
}

std::string picture_of_run(const Service& service, const std::string& id, const Request& request) {
  const Run run = run_with_frames(service, id);
  std::string png = run.cases.at(case_of_run(run, id, request)).picture;
  if (png.empty()) throw Refusal{404, "run {} has no picture of this case", id};
  return png;
}

}  // namespace

Run run_with_frames(const Service& service, const std::string& id) {
  const auto file = service.store.read(run_file, parse_number<Id>(id).value_or(0));
  if (!file) throw Refusal{404, "there is no run {}", id};
  // It passed its schema when it was stored.
  const Json json = parse_json(*file);
  if (json.value("thinned", false)) {
    throw Refusal{409, "retention has dropped the frames of run {}", id};
  }
  return read_run(json, "the stored run");
}

Response get_trace(Service& service, const Request& request) {
  const Run run = run_with_frames(service, request.path.at(3));
  const Case subject = case_of_run(run, request.path.at(3), request);
  return json_response(trace_json(run.cases.at(subject), rounds_asked_for(run, subject, request)));
}

Response get_frame(Service& service, const Request& request) {
  const Run run = run_with_frames(service, request.path.at(3));
  const std::span<const Round> rounds =
      rounds_asked_for(run, case_of_run(run, request.path.at(3), request), request).rounds();
  const Series times = median_of_channel(rounds, "frame_ms");
  const std::size_t frame = number_parameter(
      request, "frame", {.fallback = std::ranges::max_element(times) - times.begin()});
  if (frame >= times.size()) {
    throw Refusal{404, "there is no frame {}: the case has {}, counted from 0", frame,
                  counted(times.size(), "frame")};
  }
  return json_response(frame_json(rounds, frame));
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

}  // namespace perfd::http
