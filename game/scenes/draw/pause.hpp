#pragma once

#include <functional>
#include <optional>

#include "game/engine/blur.hpp"

namespace scenes {

using DrawWorld = std::function<void(engine::Canvas)>;

/// Draws the world blurred and dimmed.
class Veil {
 public:
  void draw(engine::Device& device, const DrawWorld& draw_world, engine::Canvas canvas);

 private:
  engine::ScratchTarget world_{engine::smooth};
  engine::Blur blur_;
  engine::ScreenPass dim_{R"glsl(
    uniform sampler2D blurred;
    void main() { color = vec4(texture(blurred, uv).rgb * vec3(0.45, 0.47, 0.6), 1.0); }
  )glsl"};
};

/// What lies behind the pause menu. Make a new one whenever the world or its art changes.
class PauseBackground {
 public:
  virtual ~PauseBackground() = default;

  virtual void draw(engine::Device& device, const DrawWorld& draw_world, engine::Canvas canvas) = 0;
};

/// Nothing under the menu moves, so this composes it once for each size of canvas, keeps only the
/// result, and copies that.
class StillPause final : public PauseBackground {
 public:
  void draw(engine::Device& device, const DrawWorld& draw_world, engine::Canvas canvas) override;

 private:
  std::optional<engine::RenderTarget> still_;
  engine::ScreenPass copy_{R"glsl(
    uniform sampler2D still;
    void main() { color = texelFetch(still, ivec2(gl_FragCoord.xy), 0); }
  )glsl"};
};

}  // namespace scenes
