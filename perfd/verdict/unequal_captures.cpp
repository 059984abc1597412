#include "perfd/verdict/unequal_captures.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/core.h>

#include "perfd/model/interludes.hpp"
#include "perfd/stats/statistics.hpp"
#include "perfd/support/collect.hpp"

namespace perfd {
namespace {

constexpr double most_interlude_gap = 0.05, most_racing_frames = 0.5, most_unseen_growth = 1.05;

/// How much play a capture holds.
struct Coverage {
  static Coverage of(const Round& round) {
    const Series& frames_ms = round.channels.at("frame_ms");
    const Series intervals_ms = frame_intervals(frames_ms, round.channels);
    Coverage all{static_cast<double>(frames_ms.size()),
                 std::reduce(intervals_ms.begin(), intervals_ms.end()) / 1000};
    all.frame_ms = std::reduce(frames_ms.begin(), frames_ms.end()) / all.frames;
    all.interval_ms = 1000 * all.seconds / all.frames;
    for (const auto& [kind, first, last, duration_ms] : find_interludes(intervals_ms)) {
      all.interlude_share += duration_ms / 1000 / all.seconds;
      if (kind == Interlude::Kind::racing)
        all.racing_frames += static_cast<double>(last - first + 1) / all.frames;
    }
    return all;
  }

  static Coverage usual(std::span<const Coverage> captures) {
    const auto median_of = [&](double Coverage::* field) {
      return median(collect(captures, field));
    };
    return {median_of(&Coverage::frames),          median_of(&Coverage::seconds),
            median_of(&Coverage::interlude_share), median_of(&Coverage::racing_frames),
            median_of(&Coverage::frame_ms),        median_of(&Coverage::interval_ms)};
  }

  /// A timed capture keeps its seconds on a slower build, and a replay keeps its frames.
  bool differs_by(double ratio, const Coverage& other) const {
    const auto differ = [&](double a, double b) { return std::max(a, b) > ratio * std::min(a, b); };
    return differ(frames, other.frames) && differ(seconds, other.seconds);
  }

  std::string length() const { return fmt::format("{:.0f} frames in {:.1f} s", frames, seconds); }

  double frames = 0, seconds = 0;
  /// Of its time, and of its frames.
  double interlude_share = 0, racing_frames = 0;
  /// The means. They differ by the time between frames.
  double frame_ms = 0, interval_ms = 0;
};

std::string how_play_differs(std::span<const Coverage> before, std::span<const Coverage> after) {
  const Coverage base = Coverage::usual(before), head = Coverage::usual(after);
  if (base.differs_by(1.25, head))
    return fmt::format("the base's have {}, and the head's {}", base.length(), head.length());
  for (const auto& [side, captures] : {std::pair{"base", before}, {"head", after}}) {
    const auto odd =
        std::ranges::find_if(captures, [&](auto& one) { return one.differs_by(2, base); });
    if (odd != captures.end())
      return fmt::format("one of the {}'s has {}, where {} are usual", side, odd->length(),
                         base.length());
  }
  if (std::abs(base.interlude_share - head.interlude_share) > most_interlude_gap) {
    return fmt::format(
        "stalls and racing frames, as of a loading screen, fill {:.0f}% of the base's time, and "
        "{:.0f}% of the head's",
        100 * base.interlude_share, 100 * head.interlude_share);
  }
  if (std::max(base.racing_frames, head.racing_frames) > most_racing_frames)
    return "most of their frames race, as in a menu, and so outweigh the play";
  return {};
}

std::string how_they_differ(std::span<const Coverage> before, std::span<const Coverage> after) {
  if (const std::string play = how_play_differs(before, after); !play.empty())
    return play + "; import the same stretch of each, with --from and --to";
  const Coverage base = Coverage::usual(before), head = Coverage::usual(after);
  // Under vsync, a faster frame leaves more time between frames, which is no loss.
  const double explained_ms = base.interval_ms * std::max(1.0, head.frame_ms / base.frame_ms);
  if (head.interval_ms > most_unseen_growth * explained_ms) {
    return fmt::format(
        "the time between frames went from {:.1f} to {:.1f} ms, which frame_ms misses; choose an "
        "event that holds the whole frame, with --frame",
        base.interval_ms - base.frame_ms, head.interval_ms - head.frame_ms);
  }
  return {};
}

}  // namespace

std::map<Case, std::string> find_unequal_captures(const Run& base, const Run& head) {
  const auto is_captured = [](const Run& run) { return run.imported && run.imported->of_frames; };
  std::map<Case, std::string> found;
  if (&base == &head || !is_captured(base) || !is_captured(head)) return found;
  for (const auto& [subject, after] : head.cases) {
    const auto before = base.cases.find(subject);
    if (before == base.cases.end() || before->second.alone.empty() || after.alone.empty()) continue;
    std::string difference = how_they_differ(collect(before->second.alone, Coverage::of),
                                             collect(after.alone, Coverage::of));
    if (!difference.empty()) found[subject] = std::move(difference);
  }
  return found;
}

}  // namespace perfd
