#pragma once

#include <array>

#include "game/engine/shape_painter.hpp"
#include "game/world/camp.hpp"

namespace scenes {

/// All that decides which shapes make a worker.
struct WorkerPose {
  static constexpr int tasks = 4;
  static constexpr int loads = 3;
  static constexpr int frames = 6;

  world::Task task;
  world::Load load;
  int frame;
};

/// Back to front, facing right, with the feet at the origin. All lie within `worker_bounds`.
std::array<engine::Shape, 35> worker_shapes(WorkerPose pose);

/// With room for an outline.
constexpr engine::Rect worker_bounds{{-20, -35}, {40, 40}};

}  // namespace scenes
