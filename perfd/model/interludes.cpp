#include "perfd/model/interludes.hpp"

#include <algorithm>
#include <functional>

#include "perfd/stats/statistics.hpp"
#include "perfd/support/collect.hpp"

namespace perfd {
namespace {

constexpr double window_ms = 100, least_racing_ms = 1000;

double mean_frame_ms(const Interlude& window) {
  return window.duration_ms / static_cast<double>(window.last - window.first + 1);
}

/// Of about equal time, since a racing menu may have more frames than all the play.
std::vector<Interlude> windows_of(std::span<const double> frames_ms) {
  std::vector<Interlude> windows;
  for (std::size_t frame = 0; frame < frames_ms.size(); ++frame) {
    if (windows.empty() || windows.back().duration_ms >= window_ms)
      windows.push_back({Interlude::Kind::racing, frame});
    windows.back().last = frame;
    windows.back().duration_ms += frames_ms[frame];
  }
  return windows;
}

std::vector<Interlude> racing_stretches(std::span<const double> frames_ms) {
  const std::vector<Interlude> windows = windows_of(frames_ms);
  std::vector<double> means = collect(windows, mean_frame_ms);
  // Nor need play fill most of the time.
  const auto upper_quartile = means.begin() + 3 * std::ssize(means) / 4;
  std::ranges::nth_element(means, upper_quartile);
  const double usual_ms = *upper_quartile;
  std::vector<Interlude> stretches;
  for (const Interlude& window : windows) {
    if (4 * mean_frame_ms(window) > usual_ms) continue;
    if (stretches.empty() || stretches.back().last + 1 != window.first) {
      stretches.push_back(window);
    } else {
      stretches.back().last = window.last;
      stretches.back().duration_ms += window.duration_ms;
    }
  }
  std::erase_if(stretches, [](const Interlude& one) { return one.duration_ms < least_racing_ms; });
  return stretches;
}

}  // namespace

double least_stall_ms(std::span<const double> frames_ms) {
  return std::max(500.0, 10 * median({frames_ms.begin(), frames_ms.end()}));
}

std::vector<Interlude> find_interludes(std::span<const double> frames_ms) {
  if (frames_ms.empty()) return {};
  std::vector<Interlude> interludes = racing_stretches(frames_ms);
  const double least_ms = least_stall_ms(frames_ms);
  for (std::size_t frame = 0; frame < frames_ms.size(); ++frame) {
    if (frames_ms[frame] >= least_ms)
      interludes.push_back({Interlude::Kind::stall, frame, frame, frames_ms[frame]});
  }
  std::ranges::sort(interludes, {}, &Interlude::first);
  return interludes;
}

Series frame_intervals(Series frames_ms, const NamedSeries& channels) {
  if (const auto gaps = channels.find(between_frames); gaps != channels.end())
    std::ranges::transform(frames_ms, gaps->second, frames_ms.begin(), std::plus{});
  return frames_ms;
}

}  // namespace perfd
