#pragma once

#include <cmath>

#include <glm/vec2.hpp>

namespace world {

/// Someone on foot, and what the screen needs to animate them.
struct Walker {
  glm::vec2 position{0, 0};
  bool faces_left = false;
  bool walking = false;

  void move_to(glm::vec2 next) {
    // Less is a shuffle on the spot, which would make the sprite flicker.
    constexpr float least = 0.2F;
    const glm::vec2 stride = next - position;
    walking = std::abs(stride.x) + std::abs(stride.y) > least;
    if (std::abs(stride.x) > least) faces_left = stride.x < 0;
    position = next;
  }
};

}  // namespace world
