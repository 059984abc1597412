#pragma once

#include <vector>

#include <glm/vec2.hpp>

#include "game/world/grid.hpp"
#include "game/world/horde.hpp"

namespace world {

/// Keeps enemies from standing in each other.
class Crowd {
 public:
  /// Enemies closer than this push each other apart. Grid cells must be at least as large.
  static constexpr float spacing = 13;
  /// No enemy is pushed further than this along an axis in one pass.
  static constexpr float max_push = 1;

  explicit Crowd(std::size_t enemy_count) : positions_(enemy_count) {}

  /// Pushes overlapping enemies apart, and slows those whose way to `target` is blocked, so that
  /// the back of a horde queues rather than crushing its front. `grid` must be up to date.
  void separate(Horde& horde, const Grid& grid, glm::vec2 target);

 private:
  /// In the grid's order, so that neighbours are close in memory and all move at once.
  std::vector<glm::vec2> positions_;
};

}  // namespace world
