// How one enemy moves among others. Both layouts of the horde follow these rules to the bit.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "game/world/grid.hpp"

namespace world::crowd {

/// Enemies closer than this push each other apart.
constexpr float spacing = Grid::cell_size;
/// How close to the keeper they come.
constexpr float stop_distance = 10;
/// Bounds the work per enemy however tightly a horde is packed.
constexpr std::uint32_t max_neighbours_per_row = 8;
/// Pressures are summed as integers of this many to the unit. Unlike floats, those add up the
/// same in any order, and so with any number of vector lanes.
constexpr float fixed_point = 256;
/// Two enemies overlap by `fixed_point`, less this times the square of their distance.
constexpr float falloff = fixed_point / (spacing * spacing);

/// What its neighbours do to an enemy.
struct Pressure {
  std::int32_t x = 0;
  std::int32_t y = 0;
  /// From those between it and the target, times its distance from the target.
  std::int32_t ahead = 0;
};

/// The middle of a run that is too long, so that a crush leans neither way.
inline Grid::Run neighbours_in(Grid::Run run) {
  if (run.size() <= max_neighbours_per_row) [[likely]] {
    return run;
  }
  const Slot begin = run.begin + (run.size() - max_neighbours_per_row) / 2;
  return {begin, begin + max_neighbours_per_row};
}

/// One step towards the target. A blocked enemy slows, so the back of a horde queues rather than
/// crushing its front; but it never stops.
inline glm::vec2 next_position(glm::vec2 here, float step, Pressure pressure, glm::vec2 target) {
  constexpr float stiffness = 0.09F / fixed_point;
  constexpr float braking = 0.45F / fixed_point;
  constexpr float min_pace = 0.05F;
  const auto shove = [](std::int32_t amount) {
    return std::min(std::max(static_cast<float>(amount) * stiffness, -1.0F), 1.0F);
  };

  const float dx = target.x - here.x;
  const float dy = target.y - here.y;
  const float distance = std::sqrt(dx * dx + dy * dy) + 1e-3F;
  const float pace =
      std::max(1 - braking * static_cast<float>(pressure.ahead) / distance, min_pace);
  // Negative within the stopping distance, which pushes the enemy back out.
  const float share = std::min(step * pace, distance - stop_distance) / distance;
  return {here.x + dx * share + shove(pressure.x), here.y + dy * share + shove(pressure.y)};
}

}  // namespace world::crowd
