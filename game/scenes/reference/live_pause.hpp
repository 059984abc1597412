#pragma once

#include "game/scenes/draw/pause.hpp"

namespace scenes::reference {

/// The plain twin of StillPause: it draws, blurs and dims the world in every frame.
class LivePause final : public PauseBackground {
 public:
  void draw(engine::Device& device, const DrawWorld& draw_world, engine::Canvas canvas) override {
    veil_.draw(device, draw_world, canvas);
  }

 private:
  Veil veil_;
};

}  // namespace scenes::reference
