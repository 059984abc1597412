#include "game/world/gems.hpp"

#include <algorithm>

#include "game/world/geometry.hpp"

namespace world {

void Gems::drop(glm::vec2 position, int xp) {
  if (gems_.size() < capacity) return gems_.push_back({position, xp});
  const auto distance = [&](const Gem& gem) { return distance_squared(position, gem.position); };
  std::ranges::min_element(gems_, {}, distance)->xp += xp;
}

void Gems::lure(glm::vec2 center, float reach) {
  for (Gem& gem : gems_) {
    if (gem.speed == 0 && is_within(reach, center, gem.position)) gem.speed = 0.5F;
  }
}

int Gems::fly_to(glm::vec2 keeper) {
  constexpr float acceleration = 0.15F;
  int xp = 0;
  for (Gem& gem : gems_) {
    if (gem.speed == 0) continue;
    gem.speed += acceleration;
    gem.position = step_towards(gem.position, keeper, gem.speed);
    if (gem.position == keeper) xp += gem.xp;
  }
  std::erase_if(gems_, [&](const Gem& gem) { return gem.speed > 0 && gem.position == keeper; });
  return xp;
}

std::optional<glm::vec2> Gems::nearest_lying(glm::vec2 from, float range) const {
  std::optional<glm::vec2> nearest;
  float least = range * range;
  for (const Gem& gem : gems_) {
    if (gem.speed > 0 || distance_squared(from, gem.position) >= least) continue;
    nearest = gem.position;
    least = distance_squared(from, gem.position);
  }
  return nearest;
}

}  // namespace world
