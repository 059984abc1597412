#pragma once

#include <array>
#include <cstddef>

#include "game/scenes/draw/brush.hpp"
#include "perfd/frame_profile.hpp"

namespace scenes {

/// Where the last frame's time went. It exists only while it is open, so closed it costs nothing.
class Overlay {
 public:
  /// Around the frame's work, but not the overlay's own drawing or the wait for vsync.
  void begin_frame() { profile_.begin_frame(); }
  void end_frame(int draw_calls);

  void draw(Brush& brush, engine::Canvas canvas) const;

 private:
  void draw_graph(Brush& brush, engine::Rect place) const;

  perfd::bench::FrameProfile profile_;
  int draw_calls_ = 0;
  /// Oldest first.
  std::array<float, 150> frame_ms_{};
};

}  // namespace scenes
