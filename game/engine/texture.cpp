#include "game/engine/texture.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/core.h>
#include <glad/gl.h>

namespace engine {

Texture::Texture(glm::ivec2 size, const Color* pixels)
    : object_{GlObject::generate(glGenTextures, [](GLuint name) { glDeleteTextures(1, &name); })},
      size_{size} {
  GLint limit = 0;
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
  if (std::min(size.x, size.y) < 1 || std::max(size.x, size.y) > limit) {
    throw std::runtime_error{
        fmt::format("cannot make a {}x{} texture; this GPU takes 1 to {} pixels a side", size.x,
                    size.y, limit)};
  }
  bind();
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size.x, size.y, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

void Texture::bind() const {
  glBindTexture(GL_TEXTURE_2D, name());
}

void Canvas::bind() const {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glViewport(0, 0, size.x, size.y);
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

RenderTarget::RenderTarget(glm::ivec2 size)
    : texture_{size, nullptr}, framebuffer_{GlObject::generate(glGenFramebuffers, [](GLuint name) {
        glDeleteFramebuffers(1, &name);
      })} {
  canvas().bind();
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_.name(), 0);
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    throw std::runtime_error{fmt::format("cannot render to a {}x{} texture", size.x, size.y)};
  }
}

}  // namespace engine
