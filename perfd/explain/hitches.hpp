// A game is deterministic, so its own hitches come at the same frame in every round, and the
// machine's do not.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "perfd/model/comparison.hpp"

namespace perfd {

/// Each frame's median across the rounds, which leaves out what happened in only some of them.
/// Nothing with fewer than three rounds, or rounds of different lengths.
std::optional<Series> median_frames(std::span<const Round> rounds, const Metric& metric);

std::optional<Hitches> find_hitches(std::span<const Round> rounds);

// The rest take any number of rounds. A frame's value is its median in those that are long enough.

Series median_of_channel(std::span<const Round> rounds, const std::string& channel);

/// The `most` slowest of the frames that stand out from those around them, slowest first. With few
/// rounds, they may be the machine's doing.
std::vector<Hitch> find_slow_frames(std::span<const Round> rounds, std::size_t most);

/// A channel, or a scope's own time, in one frame and in those around it.
struct FrameValue {
  std::string name;
  double value = 0, usual = 0;
  /// For a scope: whether the frame is slow, and this explains a good part of that.
  bool stands_out = false;

  double excess() const { return value - usual; }
};

struct FrameDetail {
  /// `frame_ms` first.
  std::vector<FrameValue> channels;
  /// The furthest above its usual first.
  std::vector<FrameValue> scopes;
};

/// Some round must have the frame.
FrameDetail describe_frame(std::span<const Round> rounds, std::size_t frame);

}  // namespace perfd
