// Chrome's trace-event JSON: an array of events, bare or under `traceEvents`. They come in any
// order, with times in microseconds, and a bare array need not be closed.
#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include <nlohmann/json.hpp>

#include "perfctl/importers/json/json_format.hpp"
#include "perfctl/importers/json/trace.hpp"
#include "perfd/model/interludes.hpp"
#include "perfd/support/error.hpp"
#include "perfd/support/text.hpp"

namespace perfd::importers {
namespace {

constexpr std::size_t max_trace_events = 20'000'000, max_trace_names = 1'000'000;
constexpr std::size_t max_trace_threads = 10'000, longest_event_name = 500;

/// Some writers put numbers in quotes.
std::optional<double> number_in(const Json& scalar) {
  if (scalar.is_string()) return parse_number<double>(scalar.get_ref<const std::string&>());
  return scalar.is_number() ? std::optional{scalar.get<double>()} : std::nullopt;
}

class ChromeTrace final : public JsonFormat {
 public:
  explicit ChromeTrace(Wanted wanted) : wanted_{std::move(wanted)} {}

  void on_value(const std::string& path, const Json& scalar) override {
    const std::string_view key =
        std::string_view{path}.substr(path.starts_with(list) ? list.size() : 0);
    if (key == "/ts") event_.start_us = number_in(scalar);
    if (key == "/dur") event_.duration_us = number_in(scalar);
    for (const auto& [name, field] :
         {std::pair<std::string_view, std::string*>{"/ph", &event_.phase},
          {"/name", &event_.name},
          {"/pid", &event_.process},
          {"/tid", &event_.thread},
          {"/args/name", &event_.argument}}) {
      if (key == name) *field = abridged(unquoted(scalar), longest_event_name);
    }
  }

  void on_object_end(const std::string& path) override {
    if (!path.empty() && path != list) return;
    if (event_.phase == "M") read_metadata();
    if (event_.phase.size() == 1 &&
        std::string_view{"BEXiIR"}.find(event_.phase) != std::string::npos)
      read_span();
    is_in_object_ |= path == list;
    is_recognised_ |= event_.phase.size() == 1;
    event_ = {};
  }

  bool is_recognised() const override { return is_recognised_; }
  bool accept_break() override {
    is_cut_ = is_in_object_ || !event_.name.empty() || !event_.phase.empty();
    return true;
  }

  Capture finish() override {
    Capture capture{.origin = {"Chrome's trace format"}};
    std::vector<std::string>& caveats = capture.origin.caveats;
    if (is_cut_) caveats.emplace_back("it breaks off, as when the game is killed");
    for (auto& [id, thread] : threads_) add_thread(id, thread);
    if (incomplete_ > 0)
      caveats.push_back(
          fmt::format("left out {} with no start or no end", counted(incomplete_, "span")));
    const TraceFrames frames = find_frames(trace_, wanted_, caveats);
    capture.origin.column = abridged(frames.name, 100);
    Capture::Take& take = capture.takes.emplace_back();
    FrameTally tally;
    for (const Trace::Span& span : frames.spans) {
      take.frames_ms.push_back(tally.admit(to_nanoseconds(span.end_ms - span.start_ms)));
      take.ends_ms.push_back(span.end_ms - frames.spans.front().start_ms);
    }
    Series gaps_ms(frames.spans.size());
    for (std::size_t frame = 1; frame < gaps_ms.size(); ++frame) {
      gaps_ms[frame] = to_nanoseconds(
          std::max(frames.spans[frame].start_ms - frames.spans[frame - 1].end_ms, 0.0));
    }
    if (std::ranges::max(gaps_ms) > 0) take.channels[between_frames] = std::move(gaps_ms);
    take.scopes = scopes_in(trace_, frames, caveats);
    for (auto& [scope, times] : take.scopes)
      std::ranges::transform(times, times.begin(), to_nanoseconds);
    return capture;
  }

 private:
  using ThreadId = std::pair<std::string, std::string>;
  struct Event {
    std::string phase, name, process, thread, argument;
    std::optional<double> start_us, duration_us;
  };
  /// A `B` or an `E`.
  struct Edge {
    double time_ms;
    std::uint32_t name;
    bool begins;
  };
  struct Thread {
    std::string name;
    std::vector<Trace::Span> spans;
    std::vector<Edge> edges;
  };

  /// What is finer comes of subtracting, and would only lengthen the run file.
  static double to_nanoseconds(double time_ms) { return std::round(time_ms * 1e6) / 1e6; }

  Thread& thread_of_event() {
    Thread& thread = threads_[{event_.process, event_.thread}];
    if (threads_.size() > max_trace_threads)
      throw Error{"it has over {} threads", max_trace_threads};
    return thread;
  }

  std::uint32_t name_of_event() {
    const auto [entry, is_new] = name_indexes_.try_emplace(event_.name, trace_.names.size());
    if (is_new) trace_.names.push_back(event_.name);
    if (trace_.names.size() > max_trace_names)
      throw Error{"its events have over {} names", max_trace_names};
    return entry->second;
  }

  void read_metadata() {
    Thread& thread = thread_of_event();
    if (event_.name == "thread_name") thread.name = event_.argument;
    if (event_.name == "process_name") process_names_[event_.process] = event_.argument;
  }

  void read_span() {
    if (++events_ > max_trace_events) throw Error{"it has over {} events", max_trace_events};
    constexpr double latest_us = 1e19;
    const bool is_complete = event_.phase == "X";
    const double duration_us = is_complete ? event_.duration_us.value_or(-1) : 0;
    const double start_us = event_.start_us.value_or(NAN);
    if (!(std::abs(start_us) < latest_us && duration_us >= 0 && duration_us < 1e12))
      return void(++incomplete_);
    // A clock that counts from 1970 would leave too few digits for the rest.
    if (!origin_us_) origin_us_ = start_us;
    const double start_ms = (start_us - *origin_us_) / 1000;
    Thread& thread = thread_of_event();
    if (event_.phase == "B" || event_.phase == "E") {
      thread.edges.push_back({start_ms, name_of_event(), event_.phase == "B"});
    } else {
      thread.spans.push_back(
          {start_ms, start_ms + duration_us / 1000, name_of_event(), !is_complete});
    }
  }

  void add_thread(const ThreadId& id, Thread& thread) {
    // At one moment, only the file's order says whether a span ends or an empty one begins.
    std::ranges::stable_sort(thread.edges, {}, &Edge::time_ms);
    std::vector<Edge> open;
    for (const Edge& edge : std::exchange(thread.edges, {})) {
      if (edge.begins) {
        open.push_back(edge);
      } else if (open.empty()) {
        ++incomplete_;
      } else {
        thread.spans.push_back({open.back().time_ms, edge.time_ms, open.back().name});
        open.pop_back();
      }
    }
    incomplete_ += open.size();
    // Of two with the same times, the outer is the one that ended later.
    std::ranges::reverse(thread.spans);
    std::ranges::stable_sort(thread.spans, {}, [](const Trace::Span& span) {
      return std::pair{span.start_ms, -span.end_ms};
    });
    // The id of a thread is another in each capture, so those with no name share one.
    trace_.threads.push_back({id.first, process_names_[id.first],
                              thread.name.empty() ? "other threads" : thread.name,
                              std::move(thread.spans)});
  }

  static constexpr std::string_view list = "/traceEvents";
  Wanted wanted_;
  bool is_recognised_ = false, is_in_object_ = false, is_cut_ = false;
  Event event_;
  std::size_t events_ = 0, incomplete_ = 0;
  std::optional<double> origin_us_;
  std::map<ThreadId, Thread> threads_;
  std::map<std::string, std::string> process_names_;
  std::unordered_map<std::string, std::uint32_t> name_indexes_;
  Trace trace_;
};

}  // namespace

std::unique_ptr<JsonFormat> chrome_trace_format(const Wanted& wanted) {
  return std::make_unique<ChromeTrace>(wanted);
}

}  // namespace perfd::importers
