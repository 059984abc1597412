#include "game/world/terrain.hpp"

#include <glm/common.hpp>

#include "game/world/geometry.hpp"

namespace world {

Terrain::Terrain(std::vector<std::string> map)
    : map_{std::move(map)}, tiles_{map_.front().size(), map_.size()} {
  for (int y = 0; y < tiles_.y; ++y) {
    for (int x = 0; x < tiles_.x; ++x) {
      if (!is_open({x, y})) props_.push_back({map_[y][x], center_of({x, y})});
    }
  }
}

glm::ivec2 Terrain::tile_at(glm::vec2 place) const {
  return glm::clamp(glm::ivec2{(place + half_size()) / tile_size}, {0, 0}, tiles_ - 1);
}

glm::vec2 Terrain::nearest_footing(glm::vec2 place) const {
  // Over half a tile, so that props side by side make a wall.
  constexpr float radius = tile_size / 2 + 3;
  const glm::ivec2 middle = tile_at(place);
  for (int y = middle.y - 1; y <= middle.y + 1; ++y) {
    for (int x = middle.x - 1; x <= middle.x + 1; ++x) {
      if (contains({x, y}) && !is_open({x, y})) {
        place = pushed_out(place, center_of({x, y}), radius);
      }
    }
  }
  return glm::clamp(place, -half_size(), half_size());
}

bool Terrain::is_clear(glm::vec2 from, glm::vec2 to) const {
  while (from != to) {
    from = step_towards(from, to, tile_size / 4);
    if (!is_open(tile_at(from))) return false;
  }
  return true;
}

}  // namespace world
