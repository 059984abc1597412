#include "game/engine/reference/plain_backdrop.hpp"

#include <string>

namespace engine::reference {

PlainBackdrop::PlainBackdrop(std::span<const BackdropLayer> layers, const Palette& palette)
    : pass_{std::string{texel_glsl} + R"glsl(
        uniform sampler2D layer;
        uniform vec2 first_texel;
        void main() {
          ivec2 size = textureSize(layer, 0);
          color = texelFetch(layer, clamp(texel_here(first_texel, size.x), ivec2(0), size - 1), 0);
        }
      )glsl"} {
  for (const BackdropLayer& layer : layers) {
    Image image{layer.size};
    for (const std::uint8_t texel : layer.texels) {
      image.pixels.push_back(palette[texel / 16]);
      image.pixels.back().alpha = texel % 16 * 17;
    }
    image.premultiply();
    textures_.emplace_back(image);
    parallaxes_.push_back(layer.parallax);
  }
}

void PlainBackdrop::draw(Device& device, Canvas canvas, Rect view) const {
  aim(pass_, canvas, view);
  for (std::size_t index = 0; index < textures_.size(); ++index) {
    pass_.set("layer", textures_[index], 0);
    pass_.set("first_texel", first_texel(textures_[index].size(), parallaxes_[index], view));
    ScreenPass::draw(device, canvas, Blend::over);
  }
}

}  // namespace engine::reference
