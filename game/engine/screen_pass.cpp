#include "game/engine/screen_pass.hpp"

namespace engine {
namespace {

constexpr const char* cover_the_canvas = R"glsl(
out vec2 screen;
out vec2 uv;
void main() {
  screen = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  uv = vec2(screen.x, 1.0 - screen.y);
  gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
}
)glsl";

}  // namespace

ScreenPass::ScreenPass(const std::string& fragment_source)
    : Shader{cover_the_canvas, "in vec2 screen; in vec2 uv; out vec4 color;" + fragment_source} {}

void ScreenPass::draw(Device& device, Canvas canvas, Blend blend) {
  canvas.bind();
  device.draw_quads(1, blend);
}

}  // namespace engine
