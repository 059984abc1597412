#include "perfd/driver/cpu_meter.hpp"

#include <algorithm>
#include <cmath>

#include "perfd/stats/statistics.hpp"
#include "perfd/support/collect.hpp"

namespace perfd {
namespace {

/// What the threads did between two readings.
struct ThreadShares {
  ThreadShares(const CpuUsage& before, const CpuUsage& after) {
    for (const auto& [id, now] : after.threads) {
      const auto then = before.threads.find(id);
      if (then == before.threads.end()) continue;
      const CpuUsage::Thread spent{now.running_ms - then->second.running_ms,
                                   now.waiting_ms - then->second.waiting_ms};
      running_ms += spent.running_ms;
      waiting_ms += std::max(spent.waiting_ms, 0.0);
      if (spent.running_ms <= busiest.running_ms) continue;
      busiest = spent;
      busiest_id = id;
    }
  }

  CpuUsage::Thread busiest;
  int busiest_id = 0;
  /// Of them all.
  double running_ms = 0, waiting_ms = 0;
};

bool has_run(int thread, const CpuUsage& before, const CpuUsage& after) {
  return before.threads.contains(thread) && after.threads.contains(thread) &&
         after.threads.at(thread).running_ms > before.threads.at(thread).running_ms;
}

/// Whether the game's frames lie within what the driver saw, and make up much of it.
bool is_real_time(const Series& frame_ms, std::span<const FrameClocks> frames) {
  std::size_t accounted = 0;
  for (std::size_t index = 0; index < frames.size(); ++index) {
    const bool is_rounded = frame_ms[index] == std::trunc(frame_ms[index]);
    if (frame_ms[index] > frames[index].wall_ms + (is_rounded && frame_ms[index] > 1 ? 1 : 0))
      return false;
    accounted += 2 * frame_ms[index] > frames[index].wall_ms - frames[index].lost_ms ? 1 : 0;
  }
  // On a busy machine, the driver may itself have waited in many of them.
  return !all_equal(frame_ms) && 4 * accounted >= frames.size();
}

/// How much of each frame's lost time fell inside it, and not before its start or after its end.
/// A game is taken never to sleep until one frame of the round proves that it does.
Series waits_within(const Series& frame_ms, std::span<const FrameClocks> frames) {
  bool sleeps = false;
  for (std::size_t index = 0; index < frames.size(); ++index)
    sleeps |= frame_ms[index] > frames[index].cpu_ms + frames[index].lost_ms + 0.02;
  Series waits_ms(frames.size());
  for (std::size_t index = 0; index < frames.size(); ++index) {
    const auto [wall_ms, cpu_ms, lost_ms, helpers_ms] = frames[index];
    // The most that the frame can have taken of its own. The looser bound also holds any time that
    // the driver itself had to wait.
    const double own_ms = sleeps ? wall_ms - lost_ms : cpu_ms;
    waits_ms[index] = std::clamp(frame_ms[index] - own_ms, 0.0, lost_ms);
  }
  return waits_ms;
}

double quick_frames_spread(const Series& frame_ms) {
  return percentile(frame_ms, 0.4) - percentile(frame_ms, 0.05);
}

/// A wait fell in whichever part of the frame is longer than usual.
void shorten_part(Series& part, const Series& waits_ms) {
  const double usual_ms = median(part);
  for (std::size_t index = 0; index < part.size(); ++index)
    part[index] -= std::clamp(part[index] - usual_ms, 0.0, waits_ms[index]);
}

void speed_up_frame_rate(Series& rate, const Series& frame_ms, const Series& waits_ms) {
  for (std::size_t index = 0; index < rate.size(); ++index) {
    const bool is_of_this_frame = std::abs(rate[index] * frame_ms[index] / 1000 - 1) < 0.05;
    if (is_of_this_frame) rate[index] *= frame_ms[index] / (frame_ms[index] - waits_ms[index]);
  }
}

}  // namespace

void CpuMeter::begin_frame() {
  CpuUsage usage = probes_.cpu_usage();
  if (frames_.empty()) first_ = usage;
  close_last_frame(usage);
  at_begin_ = std::move(usage);
  began_ = now_();
}

void CpuMeter::end_frame() {
  const Clock::time_point now = now_();
  CpuUsage usage = probes_.cpu_usage();
  const double cpu_ms = std::max(usage.cpu_ms - at_begin_.cpu_ms, 0.0);
  // Only what is surely not the game's own doing, unlike a sleep or a lock: the busiest thread's
  // wait, less all that the game's other threads ran meanwhile.
  const ThreadShares shares{at_begin_, usage};
  double lost_ms = shares.busiest.waiting_ms - std::max(cpu_ms - shares.busiest.running_ms, 0.0);
  // It may have been waiting to stop ever since its last frame.
  if (suspended_ && !frames_.empty() && !has_run(shares.busiest_id, at_end_, at_begin_))
    lost_ms -= milliseconds(began_ - ended_);
  const double wall_ms = milliseconds(now - began_);
  frames_.push_back({wall_ms, cpu_ms, std::max(std::min(lost_ms, wall_ms - cpu_ms), 0.0),
                     shares.running_ms - shares.busiest.running_ms});
  at_end_ = std::move(usage);
  ended_ = now;
}

void CpuMeter::close_last_frame(const CpuUsage& now) {
  if (!frames_.empty()) frames_.back().cpu_ms = std::max(now.cpu_ms - at_begin_.cpu_ms, 0.0);
}

void CpuMeter::finish(Round& round) {
  const CpuUsage last = probes_.cpu_usage();
  close_last_frame(last);
  round.channels.try_emplace(cpu_channel, collect(frames_, [](const FrameClocks& frame) {
                               return std::round(frame.cpu_ms * 1e4) / 1e4;
                             }));
  const ThreadShares shares{first_, last};
  // Between its frames, a suspended game's threads wait too, but only to stop.
  const Series lost_ms = collect(frames_, &FrameClocks::lost_ms);
  round.cpu_wait_ms = suspended_ ? mean(lost_ms) * lost_ms.size() : shares.waiting_ms;
  if (const double cpu_ms = last.cpu_ms - first_.cpu_ms; cpu_ms > 0)
    round.busiest_thread = std::min(shares.busiest.running_ms / cpu_ms, 1.0);
  if (is_real_time(round.channels.at("frame_ms"), frames_))
    round.played_ms = mean(collect(frames_, &FrameClocks::wall_ms)) * frames_.size();
}

void remove_cpu_waits(Round& round, std::span<const FrameClocks> frames,
                      const Channels& described) {
  if (!round.is_clocked()) return;
  Series& frame_ms = round.channels.at("frame_ms");
  const Series waits_ms = waits_within(frame_ms, frames);
  // A frame limiter makes up for a wait by sleeping less. Its frames are steadier as they are.
  if (2 * quick_frames_spread(frame_ms) < quick_frames_spread(differences(waits_ms, frame_ms)) &&
      quick_frames_spread(frame_ms) < 0.01 * median(frame_ms))
    return;

  for (auto& [name, series] : round.channels) {
    const Quantity quantity = describe_channel(name, described);
    if (name == "frame_ms" || name == cpu_channel || quantity.measured != Measured::time) continue;
    if (quantity.unit == "ms") {
      shorten_part(series, waits_ms);
    } else {
      speed_up_frame_rate(series, frame_ms, waits_ms);
    }
  }
  for (auto& [name, series] : round.scopes) shorten_part(series, waits_ms);
  frame_ms = differences(waits_ms, frame_ms);
}

}  // namespace perfd
