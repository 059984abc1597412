#pragma once

#include <glm/vec2.hpp>

#include "game/engine/screen_pass.hpp"
#include "game/engine/sprite_batch.hpp"

namespace scenes {

/// The lantern's light, over a little cold moonlight.
struct Light {
  glm::vec2 position;
  float radius;

  /// The tint for a sprite that stands at `place`.
  engine::Color at(glm::vec2 place) const;
};

/// The forest floor: one repeating tile, lit per pixel.
class Ground {
 public:
  explicit Ground(const engine::Image& tile);

  void draw(engine::Device& device, engine::Rect view, const Light& light) const;
  std::size_t texture_bytes() const { return tile_.bytes(); }

 private:
  engine::Texture tile_;
  engine::ScreenPass pass_;
};

}  // namespace scenes
