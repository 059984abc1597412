#include "perfctl/importers/timeline.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

#include <fmt/format.h>

#include "perfd/model/interludes.hpp"
#include "perfd/support/error.hpp"
#include "perfd/support/text.hpp"

namespace perfd::importers {
namespace {

constexpr std::size_t most_named = 4;
/// Tools round their times.
constexpr double slack_ms = 0.01;

/// A take that knows when each frame was, and where the user can find it.
class Timeline {
 public:
  explicit Timeline(Capture::Take& take) : take_{take}, noun_{take.rows.empty() ? "frame" : "row"} {
    if (take.rows.empty()) {
      take.rows.resize(size());
      std::iota(take.rows.begin(), take.rows.end(), 1);
    }
    if (take.ends_ms.empty()) {
      // A log starts as its first frame ends.
      take.ends_ms.resize(size());
      std::partial_sum(take.frames_ms.begin() + 1, take.frames_ms.end(), take.ends_ms.begin() + 1);
    }
  }

  std::size_t size() const { return take_.frames_ms.size(); }
  double start_ms(std::size_t frame) const { return end_ms(frame) - take_.frames_ms[frame]; }
  double end_ms(std::size_t frame) const { return take_.ends_ms[frame]; }

  std::string place(std::size_t first, std::size_t last) const {
    return first == last ? fmt::format("{} {}", noun_, take_.rows[first])
                         : fmt::format("{}s {} to {}", noun_, take_.rows[first], take_.rows[last]);
  }

  void keep(const std::vector<bool>& wanted) {
    const auto filter = [&](auto& values) {
      std::size_t kept = 0;
      for (std::size_t frame = 0; frame < values.size(); ++frame) {
        if (wanted[frame]) values[kept++] = values[frame];
      }
      values.resize(kept);
    };
    filter(take_.frames_ms);
    filter(take_.rows);
    filter(take_.ends_ms);
    for (NamedSeries* named : {&take_.channels, &take_.scopes})
      std::ranges::for_each(std::views::values(*named), filter);
  }

 private:
  Capture::Take& take_;
  const char* noun_;
};

/// Names the first few of many things.
class Listing {
 public:
  void add(const auto& describe) {
    if (++count_ <= most_named) names_.push_back(describe());
  }
  bool empty() const { return count_ == 0; }
  std::string text() const {
    return fmt::format("{}{}", fmt::join(names_, ", "),
                       count_ > most_named ? fmt::format(" and {} more", count_ - most_named) : "");
  }

 private:
  std::vector<std::string> names_;
  std::size_t count_ = 0;
};

}  // namespace

std::vector<std::string> keep_play(Capture::Take& take, const TimeSpan& span) {
  Timeline timeline{take};
  const double length_ms = timeline.end_ms(timeline.size() - 1);
  const double stall_ms = least_stall_ms(take.frames_ms);
  Listing phantoms;
  std::vector<bool> wanted(timeline.size());
  for (std::size_t frame = 0; frame < timeline.size(); ++frame) {
    // Tools time a first frame from whenever they last saw one, or from when the machine started.
    if (timeline.start_ms(frame) <= -stall_ms) {
      phantoms.add([&] {
        return fmt::format("{} ({:.1f} s)", timeline.place(frame, frame),
                           take.frames_ms[frame] / 1000);
      });
    } else {
      wanted[frame] = timeline.start_ms(frame) >= span.from_ms - slack_ms &&
                      timeline.end_ms(frame) <= span.to_ms + slack_ms;
    }
  }
  timeline.keep(wanted);
  if (timeline.size() == 0)
    throw Error{"no frame lies between --from and --to: it is {:.1f} s long", length_ms / 1000};

  // What came before the first frame that is kept was left out with the rest.
  if (take.channels.contains(between_frames)) take.channels[between_frames].front() = 0;

  Listing stalls, racing;
  const Series intervals_ms = frame_intervals(take.frames_ms, take.channels);
  for (const Interlude& interlude : find_interludes(intervals_ms)) {
    (interlude.kind == Interlude::Kind::stall ? stalls : racing).add([&] {
      const double start_ms = timeline.end_ms(interlude.first) - intervals_ms[interlude.first];
      return fmt::format("{} ({:.1f} to {:.1f} s)", timeline.place(interlude.first, interlude.last),
                         std::max(0.0, start_ms / 1000), timeline.end_ms(interlude.last) / 1000);
    });
  }

  std::vector<std::string> caveats;
  constexpr const char* advice = "it counts unless you leave it out with --from and --to";
  if (!phantoms.empty())
    caveats.push_back("left out what began long before the capture did: " + phantoms.text());
  if (!stalls.empty()) {
    caveats.push_back(
        fmt::format("the game stalls, as in a loading screen, at {}; {}", stalls.text(), advice));
  }
  if (!racing.empty()) {
    caveats.push_back(fmt::format("frames race, as in a menu or a loading screen, at {}; {}",
                                  racing.text(), advice));
  }
  if (std::isfinite(span.to_ms) && length_ms < 0.95 * span.to_ms)
    caveats.push_back(fmt::format("it ends at {:.1f} s, before --to", length_ms / 1000));
  return caveats;
}

}  // namespace perfd::importers
