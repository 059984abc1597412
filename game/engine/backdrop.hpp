#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "game/engine/device.hpp"
#include "game/engine/image.hpp"
#include "game/engine/shader.hpp"

namespace engine {

using Palette = std::array<Color, 16>;

/// A picture that repeats sideways, centred on y = 0. Its first and last rows go on for ever.
struct BackdropLayer {
  glm::ivec2 size{};
  /// Four bits of palette index, then four of alpha. Every clear texel is 0.
  std::vector<std::uint8_t> texels;
  /// How far it moves when the camera moves by 1.
  float parallax = 1;

  /// The picture's grey picks the colour: black is the palette's first, and white its last.
  static BackdropLayer encode(const Image& picture, float parallax);

  std::span<const std::uint8_t> row(int y) const {
    return std::span{texels}.subspan(static_cast<std::size_t>(y) * size.x, size.x);
  }
};

/// Parallax layers, back to front.
class Backdrop {
 public:
  static constexpr std::size_t max_layers = 16;

  virtual ~Backdrop() = default;

  /// Blends over the canvas. The view is in texels, and its centre's x is the camera's.
  virtual void draw(Device& device, Canvas canvas, Rect view) const = 0;

 protected:
  /// The texel of a layer that is at the canvas's top left, before it wraps or clamps.
  static glm::vec2 first_texel(glm::ivec2 size, float parallax, Rect view);

  /// `ivec2 texel_here(vec2 first_texel, int width)`, wrapped sideways. Given the uniforms that
  /// `aim` sets, every kind of backdrop thus picks the same texel for a pixel.
  static const char* const texel_glsl;
  static void aim(const Shader& shader, Canvas canvas, Rect view);
};

}  // namespace engine
