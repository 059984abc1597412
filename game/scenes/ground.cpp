#include "game/scenes/ground.hpp"

#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>

namespace scenes {
namespace {

constexpr const char* lit_tile = R"glsl(
uniform sampler2D tile;
uniform vec2 tile_size;
uniform vec2 view_corner;
uniform vec2 view_size;
uniform vec2 light_position;
uniform float light_radius;
in vec2 screen;
out vec4 color;
void main() {
  vec2 place = view_corner + screen * view_size;
  vec2 offset = (place - light_position) / light_radius;
  float glow = max(1.0 - dot(offset, offset), 0.0);
  vec3 light = mix(vec3(0.27, 0.35, 0.58), vec3(1.75, 1.3, 0.75), glow * glow);
  color = vec4(texture(tile, place / tile_size).rgb * light, 1.0);
}
)glsl";

}  // namespace

engine::Color Light::at(glm::vec2 place) const {
  const glm::vec2 offset = (place - position) / radius;
  const float glow = std::max(1 - glm::dot(offset, offset), 0.0F);
  const auto mix = [&](float moon, float flame) {
    return static_cast<std::uint8_t>(moon + (flame - moon) * glow);
  };
  return {mix(72, 255), mix(88, 236), mix(140, 200)};
}

Ground::Ground(const engine::Image& tile) : tile_{tile}, pass_{lit_tile} {}

void Ground::draw(engine::Device& device, engine::Rect view, const Light& light) const {
  const engine::Shader& shader = pass_.use();
  shader.set("tile_size", glm::vec2{tile_.size()});
  shader.set("view_corner", view.corner);
  shader.set("view_size", view.size);
  shader.set("light_position", light.position);
  shader.set("light_radius", light.radius);
  pass_.draw(device, tile_);
}

}  // namespace scenes
