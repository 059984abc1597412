#include "game/engine/backdrop.hpp"

#include <glm/common.hpp>

namespace engine {

BackdropLayer BackdropLayer::encode(const Image& picture, float parallax) {
  const auto four_bits = [](int channel) { return (channel + 8) / 17; };
  BackdropLayer layer{picture.size, {}, parallax};
  layer.texels.reserve(picture.pixels.size());
  for (const Color pixel : picture.pixels) {
    const int alpha = four_bits(pixel.alpha);
    layer.texels.push_back(alpha == 0 ? 0 : four_bits(pixel.green) * 16 + alpha);
  }
  return layer;
}

glm::vec2 Backdrop::first_texel(glm::ivec2 size, float parallax, Rect view) {
  const float left = view.center().x * parallax - view.size.x / 2;
  return {glm::mod(left, static_cast<float>(size.x)), view.corner.y + size.y / 2.0F};
}

const char* const Backdrop::texel_glsl = R"glsl(
  uniform vec2 texels_per_pixel;
  uniform float canvas_height;
  ivec2 texel_here(vec2 first_texel, int width) {
    vec2 pixel = vec2(gl_FragCoord.x, canvas_height - gl_FragCoord.y);
    vec2 texel = floor(first_texel + pixel * texels_per_pixel);
    return ivec2(mod(texel.x + 0.5, float(width)), texel.y);
  }
)glsl";

void Backdrop::aim(const Shader& shader, Canvas canvas, Rect view) {
  canvas.bind();
  shader.use();
  shader.set("texels_per_pixel", view.size / glm::vec2{canvas.size});
  shader.set("canvas_height", static_cast<float>(canvas.size.y));
}

}  // namespace engine
