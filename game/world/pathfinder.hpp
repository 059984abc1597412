#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

#include <glm/vec2.hpp>

#include "game/world/terrain.hpp"

namespace world {

/// A* over a terrain's tiles, in eight directions, cutting no corners. A search allocates nothing,
/// and touches only the tiles that it reaches.
class Pathfinder {
 public:
  static constexpr int straight_cost = 10;
  static constexpr int diagonal_cost = 14;

  /// The terrain must outlive it.
  explicit Pathfinder(const Terrain& terrain);

  /// The tiles after `start` on a shortest way to `goal` or, if there is none, to the closest tile
  /// that can be reached. They hold until the next search.
  std::span<const glm::ivec2> find(glm::ivec2 start, glm::ivec2 goal);

  /// The farthest place on the way to `goal` that can be walked to in a straight line.
  glm::vec2 next_waypoint(glm::vec2 from, glm::vec2 goal);

 private:
  struct Node {
    /// The other fields mean nothing unless this is the current search.
    std::uint32_t search = 0;
    int cost = 0;
    glm::ivec2 parent{};
  };
  struct Candidate {
    int estimate, remaining, y, x;

    /// Every field counts, so that the order does not depend on the library's heap.
    auto operator<=>(const Candidate&) const = default;
  };

  Node& node(glm::ivec2 tile) { return nodes_[tile.y * terrain_.tiles().x + tile.x]; }
  void reach(glm::ivec2 tile, glm::ivec2 parent, int cost, glm::ivec2 goal);
  void expand(glm::ivec2 tile, glm::ivec2 goal);

  const Terrain& terrain_;
  std::uint32_t search_ = 0;
  std::vector<Node> nodes_;
  std::vector<Candidate> frontier_;
  std::vector<glm::ivec2> path_;
};

}  // namespace world
