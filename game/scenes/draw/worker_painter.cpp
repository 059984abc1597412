#include "game/scenes/draw/worker_painter.hpp"

#include <algorithm>

namespace scenes {

WorkerPainter::WorkerPainter(engine::Device& device, engine::SpriteBatch& batch)
    : batch_{batch},
      shapes_{device},
      cache_{worker_bounds.size, {WorkerPose::tasks, WorkerPose::loads, WorkerPose::frames}} {}

void WorkerPainter::prerender() {
  cache_.prerender([&](engine::SpriteCache::Variant variant, engine::Rect view) {
    const WorkerPose pose{static_cast<world::Task>(variant[0]),
                          static_cast<world::Load>(variant[1]), variant[2]};
    draw_live(pose, view, -worker_bounds.corner, false, 0);
  });
}

void WorkerPainter::draw(WorkerPose pose, engine::Rect view, glm::vec2 feet, bool faces_left,
                         std::uint8_t flash) {
  const engine::Region* sprite =
      cache_.find({static_cast<int>(pose.task), static_cast<int>(pose.load), pose.frame});
  if (sprite == nullptr) {
    batch_.flush();
    return draw_live(pose, view, feet, faces_left, flash);
  }
  const glm::vec2 mirror{faces_left ? -1 : 1, 1};
  batch_.add(*sprite, {feet + worker_bounds.corner * mirror, worker_bounds.size * mirror},
             {.emitted = {flash, flash, flash, 0}});
}

void WorkerPainter::draw_live(WorkerPose pose, engine::Rect view, glm::vec2 feet, bool faces_left,
                              std::uint8_t flash) {
  constexpr engine::Color outline{14, 10, 24};
  const auto flashed = [&](engine::Color color) {
    const auto raised = [&](int channel) {
      return static_cast<std::uint8_t>(std::min(channel + flash, 255));
    };
    return engine::Color{raised(color.red), raised(color.green), raised(color.blue)};
  };
  const auto shapes = worker_shapes(pose);
  shapes_.begin(view);
  for (const glm::vec2 offset : {glm::vec2{-1, 0}, {1, 0}, {0, -1}, {0, 1}, {0, 0}}) {
    for (engine::Shape shape : shapes) {
      shape.color = flashed(offset == glm::vec2{0, 0} ? shape.color : outline);
      shapes_.draw(shape, feet + offset, faces_left);
    }
  }
}

}  // namespace scenes
