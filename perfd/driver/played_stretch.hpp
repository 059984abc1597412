// Which frames of a recording a round is to measure.
#pragma once

#include <algorithm>

#include "perfd/driver/recording.hpp"

namespace perfd {

/// Frames from `first` to `last`, both included.
struct FrameRange {
  int first = 1, last = 0;

  int size() const { return std::max(last - first + 1, 0); }
  bool operator==(const FrameRange&) const = default;
};

/// From the first press until well before the keys that quit the game.
FrameRange frames_in_play(const Recording& recording);

FrameRange measured_frames(int skip_frames, const Settings& settings);

/// Puts the measured frames where the play is heaviest, for what it costs to get there. If the play
/// is too short for them, they end where it does.
int choose_skip_frames(const Recording& recording, const Settings& settings);

}  // namespace perfd
