#pragma once

#include "game/engine/device.hpp"
#include "game/engine/shader.hpp"
#include "game/engine/texture.hpp"

namespace engine {

/// Replaces every pixel of the bound canvas with what a fragment shader computes.
class ScreenPass {
 public:
  /// The shader gets `in vec2 screen`, from (0, 0) at the top left to (1, 1).
  explicit ScreenPass(const char* fragment_source);

  /// Shrinks a texture of twice the canvas's size, averaging the four texels under each pixel.
  static ScreenPass resolve();

  /// Puts the shader to use, for setting its uniforms before `draw`.
  const Shader& use() const;
  void draw(Device& device, const Texture& source) const;

 private:
  Shader shader_;
};

}  // namespace engine
