#pragma once

#include "game/engine/screen_pass.hpp"

namespace engine {

/// Shrinks a picture and blurs it across and down, in three draw calls.
class Blur {
 public:
  /// The source must be smooth. `spread` is how far light reaches, as a fraction of the picture's
  /// width and height, so the look does not depend on `size`. The result holds until the next call.
  const Texture& apply(Device& device, const Texture& source, glm::ivec2 size, glm::vec2 spread);

 private:
  /// Four taps, each between texels, so that the filter reads two or four for the price of one.
  ScreenPass pass_{R"glsl(
    uniform sampler2D source;
    uniform vec2 near;
    uniform vec2 far;
    uniform float near_weight;
    void main() {
      color = near_weight * (texture(source, uv - near) + texture(source, uv + near)) +
              (0.5 - near_weight) * (texture(source, uv - far) + texture(source, uv + far));
    }
  )glsl"};
  ScratchTarget front_{smooth};
  ScratchTarget back_{smooth};
};

}  // namespace engine
