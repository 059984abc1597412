#pragma once

#include <cstddef>
#include <optional>

#include <glm/vec2.hpp>

#include "game/engine/gl_object.hpp"
#include "game/engine/image.hpp"

namespace engine {

struct TextureFormat {
  /// Bytes a texel: 1, 2 or 4.
  int channels = 4;
  /// Otherwise unfiltered, so that pixel art stays crisp.
  bool smooth = false;
  bool repeats = false;
};

class Texture {
 public:
  explicit Texture(const Image& image, TextureFormat format = {})
      : Texture{image.size, image.pixels.data(), format} {}
  /// Throws if the GPU takes no texture of this size.
  Texture(glm::ivec2 size, const void* texels, TextureFormat format);
  Texture(const Texture&) = delete;
  Texture& operator=(const Texture&) = delete;
  ~Texture();

  /// Of every texture that exists.
  static std::size_t total_bytes();

  void bind(int unit = 0) const;
  unsigned name() const { return object_.name(); }
  glm::ivec2 size() const { return size_; }

 private:
  GlObject object_;
  glm::ivec2 size_;
  std::size_t bytes_;
};

/// Somewhere to draw: a window's back buffer or a RenderTarget.
struct Canvas {
  unsigned framebuffer = 0;
  glm::ivec2 size{};

  void bind() const;
  /// Binds it too.
  void clear(Color color) const;
  Image read_pixels() const;
};

/// A texture that can be drawn into. As OpenGL has it, its first row is the picture's bottom.
class RenderTarget {
 public:
  explicit RenderTarget(glm::ivec2 size, TextureFormat format = {});

  const Texture& texture() const { return texture_; }
  Canvas canvas() const { return {framebuffer_.name(), texture_.size()}; }

 private:
  Texture texture_;
  GlObject framebuffer_;
};

/// A RenderTarget that is made on first use, and again when it is wanted at another size.
class ScratchTarget {
 public:
  ScratchTarget() = default;
  explicit ScratchTarget(TextureFormat format) : format_{format} {}

  Canvas canvas(glm::ivec2 size);
  /// What was drawn on the last canvas.
  const Texture& texture() const { return target_->texture(); }

 private:
  TextureFormat format_;
  std::optional<RenderTarget> target_;
};

constexpr TextureFormat smooth{.smooth = true};

}  // namespace engine
