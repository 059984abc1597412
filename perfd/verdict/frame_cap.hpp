// A game that waits for its next frame, by vsync or a limiter, takes the same time however much
// work it does.
#pragma once

#include <map>

#include "perfd/model/run.hpp"

namespace perfd {

struct FrameCap {
  double hertz = 0;
  /// Whether the two builds share each period, as when a limiter counts the other's turn as time
  /// gone by. Then neither's time means anything.
  bool is_shared = false;
  /// The work that the head does beyond the base's without a longer frame, if that could be seen.
  double hidden_ms = 0;
};

/// The cases in which either build keeps time with a usual refresh rate. Pass one run twice to ask
/// about that alone.
std::map<Case, FrameCap> find_frame_caps(const Run& base, const Run& head);

}  // namespace perfd
