#include "game/engine/shape_painter.hpp"

#include <glm/common.hpp>

namespace engine {
namespace {

constexpr const char* cover_the_shape = R"glsl(
uniform vec4 view;
uniform vec4 bounds;
uniform vec4 placing;  // The origin, then the direction of each axis.
out vec2 local;
void main() {
  local = bounds.xy + vec2(gl_VertexID & 1, gl_VertexID >> 1) * bounds.zw;
  vec2 screen = (placing.xy + local * placing.zw - view.xy) / view.zw;
  gl_Position = vec4(screen.x * 2.0 - 1.0, 1.0 - screen.y * 2.0, 0.0, 1.0);
}
)glsl";

constexpr const char* keep_its_inside = R"glsl(
uniform vec4 line;
uniform vec2 radii;
uniform vec3 paint;
in vec2 local;
out vec4 color;
void main() {
  vec2 offset = floor(local) + 0.5 - line.xy;
  float along = clamp(dot(offset, line.zw) / max(dot(line.zw, line.zw), 1e-6), 0.0, 1.0);
  if (length((offset - line.zw * along) / radii) > 1.0) discard;
  color = vec4(paint, 1.0);
}
)glsl";

}  // namespace

ShapePainter::ShapePainter(Device& device)
    : device_{device}, shader_{cover_the_shape, keep_its_inside} {}

void ShapePainter::draw(const Shape& shape, glm::vec2 origin, bool mirrored) {
  const glm::vec2 low = glm::floor(glm::min(shape.from, shape.to) - shape.radii);
  const glm::vec2 high = glm::ceil(glm::max(shape.from, shape.to) + shape.radii);
  shader_.use();
  shader_.set("view", view_);
  shader_.set("bounds", Rect{low, high - low});
  shader_.set("placing", Rect{origin, {mirrored ? -1 : 1, 1}});
  shader_.set("line", Rect{shape.from, shape.to - shape.from});
  shader_.set("radii", shape.radii);
  shader_.set("paint", shape.color.fractions());
  device_.draw_quads(1, Blend::replace);
}

}  // namespace engine
