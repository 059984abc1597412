#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "game/engine/backdrop.hpp"
#include "game/scenes/studio.hpp"

namespace scenes {

/// The party on the march through the rain, before a parallax backdrop.
class Vista {
 public:
  Vista(Studio& studio, const std::string& backdrop);

  /// Covers the canvas, begins an overlay, and returns the screen.
  engine::Rect draw(engine::Canvas canvas, std::int32_t tick) const;

 private:
  Studio& studio_;
  std::unique_ptr<engine::Backdrop> backdrop_;
};

}  // namespace scenes
