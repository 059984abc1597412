#pragma once

#include <map>
#include <string>
#include <vector>

#include <glm/vec2.hpp>

#include "game/engine/texture.hpp"

namespace engine {

/// A rectangle of texels.
struct Region {
  const Texture* texture = nullptr;
  glm::ivec2 corner{};
  glm::ivec2 size{};

  bool operator==(const Region&) const = default;
};

/// Frames side by side.
struct Sheet {
  Region first_frame;
  int frame_count = 1;
  int ticks_per_frame = 8;
  /// The frames of each, in playing order. One that is not listed plays the whole sheet.
  std::map<std::string, std::vector<int>> animations;

  /// The index wraps around.
  Region frame(unsigned index) const {
    Region region = first_frame;
    region.corner.x += static_cast<int>(index % frame_count) * region.size.x;
    return region;
  }
};

}  // namespace engine
