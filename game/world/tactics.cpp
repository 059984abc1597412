#include "game/world/tactics.hpp"

#include <algorithm>

#include "game/world/geometry.hpp"

namespace world {

std::optional<Slot> GridTactics::nearest(glm::vec2 from, float range) {
  // Whatever lies outside a circle is farther than all within it.
  for (float reach = Grid::cell_size;; reach *= 2) {
    const std::span<const Slot> slots = within(from, std::min(reach, range));
    if (!slots.empty()) {
      return std::ranges::min(
          slots, {}, [&](Slot slot) { return distance_squared(from, grid_.position(slot)); });
    }
    if (reach >= range) return std::nullopt;
  }
}

/// Cells first: the run lengths give the population of any three by three cells in six look-ups,
/// and only the winner's enemies are then looked at one by one.
std::optional<glm::vec2> GridTactics::densest(glm::vec2 from, float range, float reach) {
  std::uint32_t most = 0;
  glm::vec2 aim{};
  const int last_row = grid_.cell_along(from.y + range);
  const int last_column = grid_.cell_along(from.x + range);
  for (int row = grid_.cell_along(from.y - range); row <= last_row; ++row) {
    for (int column = grid_.cell_along(from.x - range); column <= last_column; ++column) {
      const Grid::Run cell = grid_.run(row, column, column);
      if (cell.size() == 0) continue;
      std::uint32_t population = 0;
      for (int down = -1; down <= 1; ++down)
        population += grid_.run_beside(cell.begin, down).size();
      for (Slot slot = cell.begin; slot < cell.end && population > most; ++slot) {
        if (!is_within(range, from, grid_.position(slot))) continue;
        most = population;
        aim = grid_.position(slot);
      }
    }
  }
  if (most == 0) return std::nullopt;

  const std::span<const Slot> cluster = within(aim, reach);
  glm::vec2 sum{0, 0};
  for (const Slot slot : cluster) sum += grid_.position(slot);
  return sum / static_cast<float>(cluster.size());
}

std::span<const Slot> GridTactics::within(glm::vec2 center, float reach) {
  found_.clear();
  grid_.for_each_near(center, {reach, reach}, [&](Slot slot) {
    if (is_within(reach, center, grid_.position(slot))) found_.push_back(slot);
  });
  return found_;
}

}  // namespace world
