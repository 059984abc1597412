#pragma once

#include <string_view>

#include <glm/vec2.hpp>

#include "game/engine/sprite_batch.hpp"
#include "game/world/world.hpp"

namespace scenes {

/// Bars and text, cut from the same atlas as the characters so that they join their batch.
class Hud {
 public:
  Hud(engine::SpriteBatch& batch, const engine::SpriteSheets& sheets)
      : batch_{batch}, font_{sheets["font"]}, white_{sheets["white"].first_frame} {}

  void draw(const world::World& world, engine::Rect view);
  void bar(engine::Rect place, float fraction, engine::Color color);

 private:
  /// The font has the characters from the space to Z.
  void centered_text(std::string_view text, glm::vec2 center, float scale);

  engine::SpriteBatch& batch_;
  engine::Sheet font_;
  engine::Region white_;
};

}  // namespace scenes
