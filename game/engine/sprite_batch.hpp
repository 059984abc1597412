#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <glm/vec2.hpp>

#include "game/engine/device.hpp"
#include "game/engine/shader.hpp"
#include "game/engine/sprite_sheets.hpp"

namespace engine {

/// A rectangle with y growing downwards.
struct Rect {
  glm::vec2 corner{};
  glm::vec2 size{};

  static Rect around(glm::vec2 center, glm::vec2 size) { return {center - size / 2.0F, size}; }
};

/// Draws sprites in the order given, as instances of one quad. A draw call ends only when the
/// texture changes or `capacity` sprites have gathered.
class SpriteBatch {
 public:
  static constexpr std::size_t capacity = 16384;

  explicit SpriteBatch(Device& device);

  /// `view` is the part of the world that fills the bound canvas.
  void begin(Rect view) { view_ = view; }
  /// A negative width mirrors the sprite. Texels whose alpha is 254 glow: they ignore the tint.
  void add(const Region& region, Rect place, Color tint = {}) {
    if (region.texture != texture_ || instances_.size() == capacity) flush();
    texture_ = region.texture;
    instances_.push_back({place, Texels{region.corner}, Texels{region.size}, tint});
  }
  void flush();

 private:
  using Texels = glm::vec<2, std::uint16_t>;
  struct Instance {
    Rect place;
    Texels texel_corner;
    Texels texel_size;
    Color tint;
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
