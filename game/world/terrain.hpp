#pragma once

#include <span>
#include <string>
#include <vector>

#include <glm/vec2.hpp>

namespace world {

struct Prop {
  /// Its letter on the map.
  char letter;
  glm::vec2 center;
};

/// A level's map, centred on the origin. A prop fills a round part of its tile.
class Terrain {
 public:
  static constexpr float tile_size = 24;

  explicit Terrain(std::vector<std::string> map);

  glm::ivec2 tiles() const { return tiles_; }
  glm::vec2 half_size() const { return glm::vec2{tiles_} * (tile_size / 2); }
  /// Top row first.
  std::span<const Prop> props() const { return props_; }

  /// False beyond the map.
  bool is_open(glm::ivec2 tile) const { return contains(tile) && map_[tile.y][tile.x] == '.'; }
  /// The nearest tile of the map.
  glm::ivec2 tile_at(glm::vec2 place) const;
  glm::vec2 center_of(glm::ivec2 tile) const {
    return (glm::vec2{tile} + 0.5F) * tile_size - half_size();
  }

  /// Where someone who wants to be at `place` ends up: on the map, and outside every prop.
  glm::vec2 nearest_footing(glm::vec2 place) const;
  /// Whether one can walk straight there.
  bool is_clear(glm::vec2 from, glm::vec2 to) const;

 private:
  bool contains(glm::ivec2 tile) const {
    return tile.x >= 0 && tile.y >= 0 && tile.x < tiles_.x && tile.y < tiles_.y;
  }

  std::vector<std::string> map_;
  glm::ivec2 tiles_;
  std::vector<Prop> props_;
};

}  // namespace world
