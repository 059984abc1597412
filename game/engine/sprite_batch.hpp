#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <glm/vec2.hpp>

#include "game/engine/device.hpp"
#include "game/engine/shader.hpp"
#include "game/engine/sheet.hpp"

namespace engine {

struct SpriteStyle {
  Color tint;
  /// Its colour is added to the sprite's. Its alpha is how far the sprite shines by itself, rather
  /// than taking the scene's light.
  Color emitted = transparent;
};

/// Draws sprites in the order given, as instances of one quad. A draw call ends only when the
/// texture changes or `capacity` sprites have gathered. The canvas's alpha ends up as how much of
/// the scene's light each pixel takes.
class SpriteBatch {
 public:
  static constexpr std::size_t capacity = 16384;

  explicit SpriteBatch(Device& device);

  /// `view` is the part of the world that fills the bound canvas.
  void begin(Rect view) { view_ = view; }
  /// A negative width mirrors the sprite. Texels whose alpha is 254 shine, like eyes in the dark.
  void add(const Region& region, Rect place, SpriteStyle style = {}) {
    if (region.texture != texture_ || instances_.size() == capacity) flush();
    texture_ = region.texture;
    instances_.push_back({place, Texels{region.corner}, Texels{region.size}, style});
  }
  void flush();

 private:
  using Texels = glm::vec<2, std::uint16_t>;
  struct Instance {
    Rect place;
    Texels texel_corner;
    Texels texel_size;
    SpriteStyle style;
  };

  Device& device_;
  Shader shader_;
  GlObject vertex_array_;
  GlObject buffer_;
  std::vector<Instance> instances_;
  const Texture* texture_ = nullptr;
  Rect view_;
};

}  // namespace engine
