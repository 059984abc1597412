#include <algorithm>
#include <map>
#include <numeric>

#include <fmt/core.h>

#include "perfctl/importers/json/trace.hpp"
#include "perfd/formats/frames.hpp"
#include "perfd/support/error.hpp"
#include "perfd/support/text.hpp"

namespace perfd::importers {
namespace {

constexpr std::size_t max_trace_paths = 100'000;
/// A signature can be longer than a whole path may be.
constexpr std::size_t longest_span_name = 80;

/// A `/` would nest it.
std::string path_step(const std::string& name) {
  std::string step = abridged(name, longest_span_name);
  std::ranges::replace(step, '/', '_');
  // tracing-chrome writes `name: fields`, even with no fields.
  if (step.ends_with(": ")) step.resize(step.size() - 2);
  return step.empty() ? "?" : step;
}

/// Each path of nested spans, and the time that it took in each frame.
class ScopeTree {
 public:
  ScopeTree(const Trace& trace, const TraceFrames& frames) : trace_{trace}, frames_{frames} {}

  void add_thread(const Trace::Thread& thread) {
    const bool is_main = &thread == frames_.thread;
    const std::size_t root = scope_at(is_main ? "" : path_step(thread.name) + '/');
    struct Open {
      double end_ms;
      std::size_t scope;
    };
    std::vector<Open> open;
    std::size_t frame = 0;
    for (const Trace::Span& span : thread.spans) {
      if (span.is_mark || (is_main && frames_.is_frame_name[span.name])) continue;
      // By its middle, since rounding can push either end past its parent's.
      const double middle_ms = std::midpoint(span.start_ms, span.end_ms);
      while (!open.empty() && open.back().end_ms < middle_ms) open.pop_back();
      const double moment_ms = is_main ? middle_ms : span.start_ms;
      while (frame < frames_.spans.size() && frames_.spans[frame].end_ms <= span.start_ms) ++frame;
      const std::size_t own = frame_at(moment_ms, frame);
      if (own == frames_.spans.size() || holds_frames(span, own)) {
        if (!holds_frames(span, frame)) {
          ++outside_;
        } else if (!is_main) {
          ++overlong_;
        }
        continue;
      }
      const std::size_t scope = child_of(open.empty() ? root : open.back().scope, span.name);
      open.push_back({span.end_ms, scope});
      times_.push_back({scope, own, span.end_ms - span.start_ms});
      scopes_[scope].total_ms += span.end_ms - span.start_ms;
    }
  }

  NamedSeries finish(std::vector<std::string>& caveats) const {
    std::vector<std::size_t> order;
    for (std::size_t scope = 0; scope < scopes_.size(); ++scope) {
      if (scopes_[scope].total_ms > 0 && scope != too_deep) order.push_back(scope);
    }
    std::ranges::stable_sort(order, std::greater{},
                             [&](std::size_t scope) { return scopes_[scope].total_ms; });
    const std::size_t room = std::min(max_scopes, max_values / 10 / frames_.spans.size());
    if (order.size() > room) {
      caveats.push_back(fmt::format("of {} scopes, only the {} that take the most time were kept",
                                    order.size(), room));
      order.resize(room);
    }
    if (outside_ > 0) {
      caveats.push_back(
          fmt::format("left out {} from outside the frames", counted(outside_, "span")));
    }
    if (overlong_ > 0) {
      caveats.push_back(fmt::format("left out {} of other threads, for outlasting a whole frame",
                                    counted(overlong_, "span")));
    }
    NamedSeries series;
    std::vector<Series*> places(scopes_.size());
    for (const std::size_t scope : order) {
      const std::string& path = scopes_[scope].path;
      places[scope] = &(series[path.substr(0, path.size() - 1)] = Series(frames_.spans.size()));
    }
    for (const auto& [scope, frame, time_ms] : times_) {
      if (places[scope] != nullptr) (*places[scope])[frame] += time_ms;
    }
    return series;
  }

 private:
  struct Scope {
    /// With a `/` after each step.
    std::string path;
    double total_ms = 0;
  };
  struct Time {
    std::size_t scope, frame;
    double time_ms;
  };
  /// Stands for every path that is too long to be a name. Its time stays in its ancestors.
  static constexpr std::size_t too_deep = 0;

  /// The number of frames, if it is in none. No frame before `first` can hold it.
  std::size_t frame_at(double moment_ms, std::size_t first) const {
    const auto& spans = frames_.spans;
    const auto found = std::ranges::upper_bound(spans.begin() + static_cast<std::ptrdiff_t>(first),
                                                spans.end(), moment_ms, {}, &Trace::Span::end_ms);
    return found != spans.end() && found->start_ms <= moment_ms ? found - spans.begin()
                                                                : spans.size();
  }

  /// As the main loop does, or the whole life of a worker.
  bool holds_frames(const Trace::Span& span, std::size_t frame) const {
    const auto is_inside = [&](std::size_t one) {
      return one < frames_.spans.size() && span.start_ms <= frames_.spans[one].start_ms &&
             frames_.spans[one].end_ms <= span.end_ms;
    };
    return is_inside(frame + 1) || (frame > 0 && is_inside(frame - 1));
  }

  std::size_t scope_at(const std::string& path) {
    if (path.size() > longest_series_name) return too_deep;
    const auto [entry, is_new] = by_path_.try_emplace(path, scopes_.size());
    if (is_new) scopes_.push_back({path});
    return entry->second;
  }

  std::size_t child_of(std::size_t parent, std::uint32_t name) {
    if (parent == too_deep) return too_deep;
    const auto [entry, is_new] = children_.try_emplace({parent, name});
    if (children_.size() > max_trace_paths)
      throw Error{"its spans nest in over {} ways", max_trace_paths};
    if (is_new)
      entry->second = scope_at(scopes_[parent].path + path_step(trace_.names[name]) + '/');
    return entry->second;
  }

  const Trace& trace_;
  const TraceFrames& frames_;
  std::vector<Scope> scopes_{1};
  std::map<std::string, std::size_t> by_path_;
  std::map<std::pair<std::size_t, std::uint32_t>, std::size_t> children_;
  std::vector<Time> times_;
  std::size_t outside_ = 0, overlong_ = 0;
};

}  // namespace

NamedSeries scopes_in(const Trace& trace, const TraceFrames& frames,
                      std::vector<std::string>& caveats) {
  ScopeTree tree{trace, frames};
  for (const Trace::Thread& thread : trace.threads) {
    if (thread.process_id == frames.thread->process_id) tree.add_thread(thread);
  }
  return tree.finish(caveats);
}

}  // namespace perfd::importers
