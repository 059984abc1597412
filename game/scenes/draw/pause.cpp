#include "game/scenes/draw/pause.hpp"

#include <glm/common.hpp>

#include "game/scenes/draw/stage.hpp"

namespace scenes {

void Veil::draw(engine::Device& device, const DrawWorld& draw_world, engine::Canvas canvas) {
  constexpr float spread = 3.5F;
  draw_world(world_.canvas(canvas.size));
  const glm::vec2 view = view_size(canvas);
  const glm::ivec2 size = (glm::min(canvas.size, glm::ivec2{view}) + 1) / 2;
  const engine::Texture& blurred = blur_.apply(device, world_.texture(), size, spread / view);
  dim_.use();
  dim_.set("blurred", blurred, 0);
  engine::ScreenPass::draw(device, canvas);
}

void StillPause::draw(engine::Device& device, const DrawWorld& draw_world, engine::Canvas canvas) {
  if (!still_ || still_->texture().size() != canvas.size) {
    Veil{}.draw(device, draw_world, still_.emplace(canvas.size).canvas());
  }
  copy_.use();
  copy_.set("still", still_->texture(), 0);
  engine::ScreenPass::draw(device, canvas);
}

}  // namespace scenes
