#pragma once

#include <cstdint>
#include <vector>

#include "game/scenes/studio.hpp"
#include "game/world/terrain.hpp"

namespace scenes {

/// What a place has before anyone comes: its ground, its props, and the stones along its edge.
class Scenery {
 public:
  Scenery(Studio& studio, const Place& place);

  /// With the place's weather, and now and then lightning.
  Shot shot(engine::Rect view, std::int32_t tick) const;

  void draw_lights(engine::Rect view, std::int32_t tick) const;
  void draw_glows(engine::Rect view, std::int32_t tick) const;
  /// Draws from piece `first` until one stands below `y`, and returns that one's index. Figures
  /// can so be drawn between the pieces that are behind them and those in front.
  std::size_t draw_down_to(float y, std::size_t first, engine::Rect view, std::int32_t tick) const;

 private:
  struct Piece {
    glm::vec2 feet;
    const engine::Sheet* sheet;
    float light_radius;
  };

  Brush& brush_;
  engine::Texture ground_;
  engine::Color moonlight_;
  float fog_;
  /// Top first.
  std::vector<Piece> pieces_;
};

/// From 0 to 1: two quick flashes, every so many seconds.
float lightning(std::int32_t tick);
/// Around 1, like a flame.
float flicker(std::int32_t tick, float phase = 0);

}  // namespace scenes
