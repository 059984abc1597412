#pragma once

#include <cstddef>
#include <filesystem>

#include <glm/vec2.hpp>

#include "game/scenes/settings.hpp"

namespace scenes {

struct PlayOptions {
  std::filesystem::path assets;
  Overrides overrides;
  glm::ivec2 window_size;
  std::size_t enemies = 0;
};

/// Opens a window and plays the horde scene until the player leaves.
void play(const PlayOptions& options);

}  // namespace scenes
