#include "game/world/crowd.hpp"

#include <algorithm>
#include <cmath>

namespace world {
namespace {

/// Bounds the work per enemy however tightly a horde is packed.
constexpr std::uint32_t max_neighbours_per_row = 12;
constexpr float stiffness = 0.09F;
constexpr float braking = 0.45F;
constexpr float min_pace = 0.05F;

}  // namespace

void Crowd::separate(Horde& horde, const Grid& grid, glm::vec2 target) {
  const std::span<const std::uint32_t> enemies = grid.points();
  for (std::size_t slot = 0; slot < enemies.size(); ++slot) {
    positions_[slot] = horde.position(enemies[slot]);
  }

  for (std::size_t slot = 0; slot < enemies.size(); ++slot) {
    const glm::vec2 here = positions_[slot];
    const glm::vec2 heading = target - here;
    const int column = grid.cell_along(here.x);
    const int middle_row = grid.cell_along(here.y);

    glm::vec2 push{0, 0};
    float blocked = 0;
    for (int row = middle_row - 1; row <= middle_row + 1; ++row) {
      const Grid::Run run = grid.run(row, column - 1, column + 1);
      const std::uint32_t end = std::min(run.end, run.begin + max_neighbours_per_row);
      for (std::uint32_t other = run.begin; other < end; ++other) {
        // The enemy itself is among these, at distance 0, where both terms come to nothing.
        const glm::vec2 away = here - positions_[other];
        const float distance_squared = away.x * away.x + away.y * away.y;
        const float overlap = std::max(1 - distance_squared * (1 / (spacing * spacing)), 0.0F);
        push += away * overlap;
        blocked += std::max(-(away.x * heading.x + away.y * heading.y), 0.0F) * overlap;
      }
    }

    const std::uint32_t enemy = enemies[slot];
    const float distance = std::sqrt(heading.x * heading.x + heading.y * heading.y) + 1e-3F;
    horde.x[enemy] += std::clamp(push.x * stiffness, -max_push, max_push);
    horde.y[enemy] += std::clamp(push.y * stiffness, -max_push, max_push);
    horde.pace[enemy] = std::max(1 - braking * blocked / distance, min_pace);
  }
}

}  // namespace world
