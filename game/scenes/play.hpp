#pragma once

#include <cstddef>
#include <optional>

#include <glm/vec2.hpp>

#include "game/scenes/studio.hpp"

namespace scenes {

/// Opens a window and plays until the player leaves: from the title or, given a number of
/// enemies, straight into the endless night.
void play(const Sources& sources, glm::ivec2 window_size, std::optional<std::size_t> enemies);

}  // namespace scenes
