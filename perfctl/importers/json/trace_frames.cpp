// The format has no word for a frame, so each engine has its own.
#include <algorithm>
#include <array>
#include <map>
#include <ranges>

#include <boost/algorithm/string.hpp>
#include <fmt/format.h>

#include "perfctl/importers/json/trace.hpp"
#include "perfd/support/collect.hpp"
#include "perfd/support/error.hpp"
#include "perfd/support/text.hpp"

namespace perfd::importers {
namespace {

/// Likeliest first, without their spaces and underscores.
constexpr std::array usual_frame_names{
    "frame",           "mainframe",  "gameframe",         "runloop",    "mainloop",  "gameloop",
    "main::iteration", "playerloop", "fengineloop::tick", "framestart", "framemark", "drawframe"};
/// Bevy's whole frame, but only a part of most others'.
constexpr const char* doubtful_frame_name = "update";
constexpr double least_cover = 0.8;

/// `Frame 12`, `Frame #13` and `Frame: ` are all `Frame`.
std::string without_number(const std::string& name) {
  const std::string stem = boost::trim_right_copy_if(name, boost::is_any_of("0123456789 #:_[]()"));
  const bool is_numbered = name.find_first_of("0123456789:", stem.size()) != std::string::npos;
  return is_numbered && !stem.empty() ? stem : name;
}

/// The spans of one name on one thread.
struct Candidate {
  const Trace::Thread* thread;
  std::string name;
  std::vector<Trace::Span> spans;

  double total_ms() const {
    double sum = 0;
    for (const Trace::Span& span : spans) sum += span.end_ms - span.start_ms;
    return sum;
  }
  /// The share of the time from the first to the last that is inside them.
  double cover() const { return total_ms() / (spans.back().end_ms - spans.front().start_ms); }
  /// Lower is likelier, and past the usual names is no frame at all.
  std::size_t rank() const {
    std::string bare = boost::to_lower_copy(name);
    std::erase_if(bare, [](char letter) { return letter == ' ' || letter == '_'; });
    if (bare == doubtful_frame_name && cover() >= least_cover) return usual_frame_names.size() - 1;
    return std::ranges::find(usual_frame_names, bare) - usual_frame_names.begin();
  }
};

bool is_wanted_process(const Trace::Thread& thread, const std::string& process) {
  return process.empty() || process == thread.process_id ||
         boost::iequals(process, thread.process_name);
}

/// `stems` has a name for each of the trace's.
std::vector<Candidate> candidates_in(const Trace& trace, const std::vector<std::string>& stems,
                                     const std::string& process) {
  std::vector<Candidate> candidates;
  for (const Trace::Thread& thread : trace.threads) {
    if (!is_wanted_process(thread, process)) continue;
    std::map<std::pair<std::string_view, bool>, std::vector<Trace::Span>> by_name;
    for (const Trace::Span& span : thread.spans) {
      std::vector<Trace::Span>& spans = by_name[{stems[span.name], span.is_mark}];
      const bool is_nested =
          !spans.empty() && 2 * spans.back().end_ms > span.start_ms + span.end_ms;
      if (!is_nested) spans.push_back(span);
    }
    for (auto& [key, spans] : by_name) {
      if (key.second) {
        // A frame then lasts from one mark to the next.
        for (std::size_t at = 0; at + 1 < spans.size(); ++at)
          spans[at].end_ms = spans[at + 1].start_ms;
        spans.pop_back();
      }
      if (!spans.empty()) candidates.push_back({&thread, std::string{key.first}, std::move(spans)});
    }
  }
  if (candidates.empty()) {
    throw process.empty() ? Error{"it is a trace, but has no spans"}
                          : Error{"it has no spans of a process \"{}\"", process};
  }
  return candidates;
}

/// Those that come again and again, and take the most time.
std::string likeliest(std::span<const Candidate> candidates) {
  constexpr std::size_t most_listed = 6;
  std::multimap<std::tuple<bool, bool, double>, const Candidate*, std::greater<>> ranked;
  for (const Candidate& one : candidates)
    ranked.emplace(std::tuple{one.spans.size() > 2, !one.spans[0].is_mark, one.total_ms()}, &one);
  std::vector<std::string> names;
  for (const Candidate* one : ranked | std::views::values | std::views::take(most_listed))
    names.push_back(fmt::format("\"{}\" ({})", abridged(one->name, 80), one->spans.size()));
  return boost::join(names, ", ");
}

}  // namespace

TraceFrames find_frames(const Trace& trace, const Wanted& wanted,
                        std::vector<std::string>& caveats) {
  const std::vector<std::string> stems = collect(trace.names, [&](const std::string& name) {
    return name == wanted.frame ? name : without_number(name);
  });
  std::vector<Candidate> candidates = candidates_in(trace, stems, wanted.process);

  const auto rank = [&](const Candidate& one) {
    if (wanted.frame.empty()) return one.rank();
    return one.name == wanted.frame ? 0 : usual_frame_names.size();
  };
  Candidate& best = *std::ranges::min_element(candidates, {}, [&](const Candidate& one) {
    // A loop that is entered once holds the frames, whatever its name.
    return std::tuple{rank(one) == usual_frame_names.size(),
                      one.spans.size() == 1,
                      one.cover() < 0.1,
                      rank(one),
                      one.spans[0].is_mark,
                      -std::ssize(one.spans)};
  });
  const auto refusal = [&](const std::string& reason) {
    return Error{"{}; name the event that comes once a frame with --frame, such as {}", reason,
                 likeliest(candidates)};
  };
  if (rank(best) == usual_frame_names.size()) {
    throw refusal(wanted.frame.empty() ? "none of its events is plainly the frame"
                                       : fmt::format("it has no event \"{}\"", wanted.frame));
  }
  if (best.spans.size() == 1 && wanted.frame.empty())
    throw refusal(fmt::format("it has only one \"{}\", which may be the whole loop", best.name));

  const auto threads = std::ranges::count_if(candidates, [&](const Candidate& one) {
    return one.name == best.name && one.spans[0].is_mark == best.spans[0].is_mark;
  });
  if (threads > 1) {
    caveats.push_back(
        fmt::format("{} threads have \"{}\"; these are the frames of {} in process {}", threads,
                    best.name, best.thread->name, best.thread->process_id));
  }
  if (best.cover() < least_cover) {
    caveats.push_back(fmt::format("\"{}\" covers {:.0f}% of the time, and the rest is in no frame",
                                  best.name, 100 * best.cover()));
  }
  TraceFrames frames{best.thread, best.name, std::move(best.spans)};
  for (const std::string& stem : stems) frames.is_frame_name.push_back(stem == frames.name);
  return frames;
}

}  // namespace perfd::importers
