#pragma once

#include <glm/vec2.hpp>

namespace engine {

/// A rectangle with y growing downwards.
struct Rect {
  glm::vec2 corner{};
  glm::vec2 size{};

  static Rect around(glm::vec2 center, glm::vec2 size) { return {center - size / 2.0F, size}; }

  glm::vec2 center() const { return corner + size / 2.0F; }
  Rect grown(float margin) const { return {corner - margin, size + 2 * margin}; }
  bool contains(glm::vec2 point) const {
    const glm::vec2 offset = point - corner;
    return offset.x >= 0 && offset.y >= 0 && offset.x <= size.x && offset.y <= size.y;
  }
};

}  // namespace engine
