#pragma once

#include "game/engine/device.hpp"
#include "game/engine/shader.hpp"

namespace engine {

/// A line with thickness and round ends, squashed to an ellipse if its two radii differ.
struct Shape {
  glm::vec2 from;
  glm::vec2 to;
  glm::vec2 radii;
  Color color;

  static Shape ellipse(glm::vec2 center, glm::vec2 radii, Color color) {
    return {center, center, radii, color};
  }
  static Shape line(glm::vec2 from, glm::vec2 to, float radius, Color color) {
    return {from, to, {radius, radius}, color};
  }
};

/// Draws shapes at once, a call each, as pixel art: each unit square is inside or outside whole.
class ShapePainter {
 public:
  explicit ShapePainter(Device& device);

  /// `view` is the part of the world that fills the bound canvas.
  void begin(Rect view) { view_ = view; }
  /// The shape's coordinates count from `origin`, leftwards if it is mirrored.
  void draw(const Shape& shape, glm::vec2 origin, bool mirrored);

 private:
  Device& device_;
  Shader shader_;
  Rect view_;
};

}  // namespace engine
