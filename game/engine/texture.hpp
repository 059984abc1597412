#pragma once

#include <cstddef>

#include <glm/vec2.hpp>

#include "game/engine/gl_object.hpp"
#include "game/engine/image.hpp"

namespace engine {

/// RGBA texels, unfiltered so that pixel art stays crisp, and repeating.
class Texture {
 public:
  explicit Texture(const Image& image) : Texture{image.size, image.pixels.data()} {}
  /// Throws if the GPU takes no texture of this size.
  Texture(glm::ivec2 size, const Color* pixels);

  void bind() const;
  unsigned name() const { return object_.name(); }
  glm::ivec2 size() const { return size_; }
  std::size_t bytes() const { return sizeof(Color) * size_.x * size_.y; }

 private:
  GlObject object_;
  glm::ivec2 size_;
};

/// Somewhere to draw: a window's back buffer or a RenderTarget.
struct Canvas {
  unsigned framebuffer = 0;
  glm::ivec2 size{};

  void bind() const;
  Image read_pixels() const;
};

/// A texture that can be drawn into.
class RenderTarget {
 public:
  explicit RenderTarget(glm::ivec2 size);

  const Texture& texture() const { return texture_; }
  Canvas canvas() const { return {framebuffer_.name(), texture_.size()}; }

 private:
  Texture texture_;
  GlObject framebuffer_;
};

}  // namespace engine
