#include "game/engine/screen_pass.hpp"

#include <glad/gl.h>

namespace engine {
namespace {

constexpr const char* cover_the_canvas = R"glsl(
out vec2 screen;
void main() {
  screen = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  gl_Position = vec4(screen.x * 2.0 - 1.0, 1.0 - screen.y * 2.0, 0.0, 1.0);
}
)glsl";

constexpr const char* average_four_texels = R"glsl(
uniform sampler2D source;
out vec4 color;
void main() {
  ivec2 corner = ivec2(gl_FragCoord.xy) * 2;
  color = 0.25 * (texelFetch(source, corner, 0) + texelFetch(source, corner + ivec2(1, 0), 0) +
                  texelFetch(source, corner + ivec2(0, 1), 0) + texelFetch(source, corner + 1, 0));
}
)glsl";

}  // namespace

ScreenPass::ScreenPass(const char* fragment_source) : shader_{cover_the_canvas, fragment_source} {}

ScreenPass ScreenPass::resolve() {
  return ScreenPass{average_four_texels};
}

const Shader& ScreenPass::use() const {
  shader_.use();
  return shader_;
}

void ScreenPass::draw(Device& device, const Texture& source) const {
  shader_.use();
  source.bind();
  glDisable(GL_BLEND);
  device.draw_quads(1);
}

}  // namespace engine
