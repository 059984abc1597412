#include "game/world/reference/brute_tactics.hpp"

#include <algorithm>

#include "game/world/geometry.hpp"

namespace world::reference {

std::optional<Slot> BruteTactics::nearest(glm::vec2 from, float range) {
  std::optional<Slot> best;
  float least = range * range;
  for (Slot slot = 0; slot < grid_.size(); ++slot) {
    const float squared = distance_squared(from, grid_.position(slot));
    if (best ? squared < least : squared <= least) {
      best = slot;
      least = squared;
    }
  }
  return best;
}

std::optional<glm::vec2> BruteTactics::densest(glm::vec2 from, float range, float reach) {
  const std::span<const Slot> nearby = within(from, range + reach);
  std::optional<glm::vec2> best;
  std::ptrdiff_t most = 0;
  for (const Slot candidate : nearby) {
    const glm::vec2 aim = grid_.position(candidate);
    if (!is_within(range, from, aim)) continue;
    const std::ptrdiff_t hit = std::ranges::count_if(
        nearby, [&](Slot slot) { return is_within(reach, aim, grid_.position(slot)); });
    if (hit > most) {
      best = aim;
      most = hit;
    }
  }
  return best;
}

std::span<const Slot> BruteTactics::within(glm::vec2 center, float reach) {
  found_.clear();
  for (Slot slot = 0; slot < grid_.size(); ++slot) {
    if (is_within(reach, center, grid_.position(slot))) found_.push_back(slot);
  }
  return found_;
}

}  // namespace world::reference
