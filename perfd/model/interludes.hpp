// What a person records is not all play: there are loading screens and menus in it.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "perfd/model/run.hpp"

namespace perfd {

struct Interlude {
  enum class Kind {
    /// One frame of half a second or more, and ten times the median.
    stall,
    /// A second or more at four times the usual frame rate.
    racing
  };

  Kind kind = Kind::stall;
  std::size_t first = 0, last = 0;
  double duration_ms = 0;
};

/// The least that a stall takes among these frames, of which there must be some.
double least_stall_ms(std::span<const double> frames_ms);

/// In the order of their frames.
std::vector<Interlude> find_interludes(std::span<const double> frames_ms);

/// A trace's channel: the time before each frame that was in no frame.
constexpr const char* between_frames = "between_frames_ms";
/// From the end of each frame to the end of the next, which is what a player sees.
Series frame_intervals(Series frames_ms, const NamedSeries& channels);

}  // namespace perfd
