#pragma once

#include <cmath>

#include <glm/geometric.hpp>

#include "game/engine/screen_pass.hpp"

namespace scenes {

/// A circle that closes on the middle of the screen, and opens again.
class Iris {
 public:
  static constexpr int ticks_each_way = 30;

  void close() {
    if (phase_ > 0) phase_ = -phase_;
  }
  /// True in the one tick in which it shuts, which is the time to change what is behind it.
  bool tick() {
    if (phase_ == ticks_each_way) return false;
    return ++phase_ == 0;
  }
  bool is_closing() const { return phase_ < 0; }

  void draw(engine::Device& device, engine::Canvas canvas) const {
    if (phase_ == ticks_each_way) return;
    const glm::vec2 center = glm::vec2{canvas.size} / 2.0F;
    const float open = static_cast<float>(std::abs(phase_)) / ticks_each_way;
    pass_.use();
    pass_.set("circle", glm::vec3{center, open * open * glm::length(center)});
    engine::ScreenPass::draw(device, canvas, engine::Blend::over);
  }

 private:
  /// Counts up through 0, where it is shut. It starts there, so a night begins with it opening.
  int phase_ = 0;
  engine::ScreenPass pass_{R"glsl(
    uniform vec3 circle;
    void main() {
      float outside = distance(gl_FragCoord.xy, circle.xy) - circle.z + 1.0;
      color = vec4(0.0, 0.0, 0.0, clamp(outside, 0.0, 1.0));
    }
  )glsl"};
};

}  // namespace scenes
