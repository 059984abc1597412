#pragma once

#include "game/engine/headless.hpp"
#include "game/engine/texture.hpp"

namespace engine {

/// Owns the OpenGL context, and is where a frame ends up.
class Screen {
 public:
  virtual ~Screen() = default;

  /// Returns once the size has settled. The canvas says what it came to.
  virtual void resize(glm::ivec2 size) = 0;
  virtual Canvas canvas() = 0;
  virtual void present() = 0;
};

/// Needs no display.
class Offscreen final : public Screen {
 public:
  void resize(glm::ivec2 size) override { canvas_ = target_.canvas(size); }
  Canvas canvas() override { return canvas_; }
  void present() override {}

 private:
  HeadlessContext context_;
  ScratchTarget target_;
  Canvas canvas_;
};

}  // namespace engine
