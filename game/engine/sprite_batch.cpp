#include "game/engine/sprite_batch.hpp"

#include <glad/gl.h>

namespace engine {
namespace {

constexpr const char* vertex_source = R"glsl(
layout(location = 0) in vec4 place;
layout(location = 1) in vec4 texels;
layout(location = 2) in vec4 instance_tint;
layout(location = 3) in vec4 instance_emitted;
uniform vec4 view;
out vec2 within;
flat out vec2 first_texel;
flat out vec4 tint;
flat out vec4 emitted;
void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  vec2 screen = (place.xy + corner * place.zw - view.xy) / view.zw;
  gl_Position = vec4(screen.x * 2.0 - 1.0, 1.0 - screen.y * 2.0, 0.0, 1.0);
  // Inset by a hair, so that the very edge never reads the next frame's texels.
  within = mix(vec2(0.01), texels.zw - 0.01, corner);
  first_texel = texels.xy;
  tint = instance_tint;
  emitted = instance_emitted;
}
)glsl";

constexpr const char* fragment_source = R"glsl(
uniform sampler2D sheet;
in vec2 within;
flat in vec2 first_texel;
flat in vec4 tint;
flat in vec4 emitted;
layout(location = 0, index = 0) out vec4 color;
layout(location = 0, index = 1) out vec4 coverage;
void main() {
  // Rounded before it is placed, so that where a sheet lies in the atlas cannot change a pixel.
  vec4 texel = texelFetch(sheet, ivec2(first_texel + floor(within)), 0);
  float shine = abs(texel.a * 255.0 - 254.0) < 0.5 ? 1.0 : emitted.a;
  coverage = texel * tint;
  color = vec4(coverage.rgb + emitted.rgb * coverage.a, coverage.a * (1.0 - shine));
}
)glsl";

}  // namespace

SpriteBatch::SpriteBatch(Device& device)
    : device_{device},
      shader_{vertex_source, fragment_source},
      vertex_array_{make_vertex_array()},
      buffer_{GlObject::generate(glGenBuffers, [](GLuint name) { glDeleteBuffers(1, &name); })} {
  instances_.reserve(capacity);
  glBindVertexArray(vertex_array_.name());
  glBindBuffer(GL_ARRAY_BUFFER, buffer_.name());
  const auto attribute = [](GLuint location, GLenum type, GLboolean scaled, std::size_t offset) {
    glEnableVertexAttribArray(location);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer.
    const auto* pointer = reinterpret_cast<const void*>(offset);
    glVertexAttribPointer(location, 4, type, scaled, sizeof(Instance), pointer);
    glVertexAttribDivisor(location, 1);
  };
  attribute(0, GL_FLOAT, GL_FALSE, offsetof(Instance, place));
  attribute(1, GL_UNSIGNED_SHORT, GL_FALSE, offsetof(Instance, texel_corner));
  attribute(2, GL_UNSIGNED_BYTE, GL_TRUE, offsetof(Instance, style.tint));
  attribute(3, GL_UNSIGNED_BYTE, GL_TRUE, offsetof(Instance, style.emitted));
}

void SpriteBatch::flush() {
  if (instances_.empty()) return;
  shader_.use();
  shader_.set("view", view_);
  texture_->bind();
  glBindBuffer(GL_ARRAY_BUFFER, buffer_.name());
  // New storage each time, so the driver need not wait for the last draw to finish with the old.
  glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(instances_.size() * sizeof(Instance)),
               instances_.data(), GL_STREAM_DRAW);
  device_.draw_quads(static_cast<int>(instances_.size()), Blend::over_by_coverage, &vertex_array_);
  instances_.clear();
}

}  // namespace engine
