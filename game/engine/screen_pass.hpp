#pragma once

#include <string>

#include "game/engine/device.hpp"
#include "game/engine/shader.hpp"

namespace engine {

/// Runs a fragment shader on every pixel of a canvas. The shader gets `vec2 screen`, from (0, 0)
/// at the top left to (1, 1), and `vec2 uv`, the same place in a RenderTarget. It sets `color`.
class ScreenPass : public Shader {
 public:
  explicit ScreenPass(const std::string& fragment_source);

  /// Call `use`, and set the uniforms, first.
  static void draw(Device& device, Canvas canvas, Blend blend = Blend::replace);
};

}  // namespace engine
