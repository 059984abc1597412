#include "game/engine/blur.hpp"

namespace engine {

const Texture& Blur::apply(Device& device, const Texture& source, glm::ivec2 size,
                           glm::vec2 spread) {
  const auto filter = [&](const Texture& from, ScratchTarget& to, glm::vec2 near, glm::vec2 far,
                          float near_weight) {
    const Canvas canvas = to.canvas(size);
    pass_.set("source", from, 0);
    pass_.set("near", near);
    pass_.set("far", far);
    pass_.set("near_weight", near_weight);
    ScreenPass::draw(device, canvas);
  };
  pass_.use();
  const glm::vec2 quarter_texel = 0.25F / glm::vec2{size};
  filter(source, front_, quarter_texel, {quarter_texel.x, -quarter_texel.y}, 0.25F);
  filter(front_.texture(), back_, {0.25F * spread.x, 0}, {spread.x, 0}, 0.36F);
  filter(back_.texture(), front_, {0, 0.25F * spread.y}, {0, spread.y}, 0.36F);
  return front_.texture();
}

}  // namespace engine
