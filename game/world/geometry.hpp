// Only operations that IEEE 754 rounds one way, so that every machine computes the same state.
#pragma once

#include <cmath>

#include <glm/vec2.hpp>

namespace world {

inline float distance_squared(glm::vec2 from, glm::vec2 to) {
  const glm::vec2 offset = to - from;
  return offset.x * offset.x + offset.y * offset.y;
}

inline bool is_within(float reach, glm::vec2 from, glm::vec2 to) {
  return distance_squared(from, to) <= reach * reach;
}

/// Goes at most `stride`, and never past `to`.
inline glm::vec2 step_towards(glm::vec2 from, glm::vec2 to, float stride) {
  const float distance = std::sqrt(distance_squared(from, to));
  return distance <= stride ? to : from + (to - from) * (stride / distance);
}

/// The nearest place that is not inside the circle.
inline glm::vec2 pushed_out(glm::vec2 point, glm::vec2 center, float radius) {
  const float squared = distance_squared(center, point);
  if (squared >= radius * radius || squared == 0) return point;
  return center + (point - center) * (radius / std::sqrt(squared));
}

/// Hands out directions that never bunch up, by turning through the golden angle. It multiplies
/// rather than calling sin and cos, whose last bits differ between maths libraries.
class Compass {
 public:
  glm::vec2 next() {
    constexpr glm::dvec2 golden_turn{-0.7373688780783197, 0.6754902942615238};
    heading_ = {heading_.x * golden_turn.x - heading_.y * golden_turn.y,
                heading_.x * golden_turn.y + heading_.y * golden_turn.x};
    return heading_;
  }

 private:
  glm::dvec2 heading_{1, 0};
};

}  // namespace world
