#include "game/engine/texture.hpp"

#include <algorithm>
#include <stdexcept>
#include <string_view>

#include <fmt/core.h>
#include <glad/gl.h>

namespace engine {
namespace {

std::size_t bytes_in_use = 0;

/// llvmpipe rasterises the last target while we draw to the next. Mesa 22.3 then sometimes frees a
/// fence that one of its threads has yet to unlock, which corrupts the heap. Waiting takes that
/// lock.
void let_llvmpipe_finish_before(unsigned framebuffer) {
  static const bool is_llvmpipe =
      std::string_view{reinterpret_cast<const char*>(glGetString(GL_RENDERER))}.starts_with(
          "llvmpipe");
  static unsigned last = 0;
  if (is_llvmpipe && std::exchange(last, framebuffer) != framebuffer) glFinish();
}

}  // namespace

Texture::Texture(glm::ivec2 size, const void* texels, TextureFormat format)
    : object_{GlObject::generate(glGenTextures, [](GLuint name) { glDeleteTextures(1, &name); })},
      size_{size},
      bytes_{static_cast<std::size_t>(size.x) * size.y * format.channels} {
  GLint limit = 0;
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
  if (std::min(size.x, size.y) < 1 || std::max(size.x, size.y) > limit) {
    throw std::runtime_error{
        fmt::format("cannot make a {}x{} texture; this GPU takes 1 to {} pixels a side", size.x,
                    size.y, limit)};
  }
  bind();
  const auto [stored, given] = format.channels == 1   ? std::pair{GL_R8, GL_RED}
                               : format.channels == 2 ? std::pair{GL_RG8, GL_RG}
                                                      : std::pair{GL_RGBA8, GL_RGBA};
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  glTexImage2D(GL_TEXTURE_2D, 0, stored, size.x, size.y, 0, given, GL_UNSIGNED_BYTE, texels);
  for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER}) {
    glTexParameteri(GL_TEXTURE_2D, filter, format.smooth ? GL_LINEAR : GL_NEAREST);
  }
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T}) {
    glTexParameteri(GL_TEXTURE_2D, axis, format.repeats ? GL_REPEAT : GL_CLAMP_TO_EDGE);
  }
  bytes_in_use += bytes_;
}

Texture::~Texture() {
  bytes_in_use -= bytes_;
}

std::size_t Texture::total_bytes() {
  return bytes_in_use;
}

void Texture::bind(int unit) const {
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(GL_TEXTURE_2D, name());
}

void Canvas::bind() const {
  let_llvmpipe_finish_before(framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glViewport(0, 0, size.x, size.y);
}

void Canvas::clear(Color color) const {
  bind();
  const glm::vec3 rgb = color.fractions();
  glClearColor(rgb.r, rgb.g, rgb.b, color.alpha / 255.0F);
  glClear(GL_COLOR_BUFFER_BIT);
}

Image Canvas::read_pixels() const {
  Image image = Image::filled(size, {});
  bind();
  glReadPixels(0, 0, size.x, size.y, GL_RGBA, GL_UNSIGNED_BYTE, image.pixels.data());
  // OpenGL hands over the bottom row first.
  for (int y = 0; y < size.y / 2; ++y) {
    std::swap_ranges(&image.at(0, y), &image.at(0, y) + size.x, &image.at(0, size.y - 1 - y));
  }
  return image;
}

RenderTarget::RenderTarget(glm::ivec2 size, TextureFormat format)
    : texture_{size, nullptr, format},
      framebuffer_{GlObject::generate(glGenFramebuffers,
                                      [](GLuint name) { glDeleteFramebuffers(1, &name); })} {
  canvas().bind();
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_.name(), 0);
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    throw std::runtime_error{fmt::format("cannot render to a {}x{} texture", size.x, size.y)};
  }
}

Canvas ScratchTarget::canvas(glm::ivec2 size) {
  if (!target_ || target_->texture().size() != size) target_.emplace(size, format_);
  return target_->canvas();
}

}  // namespace engine
