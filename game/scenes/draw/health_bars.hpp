#pragma once

#include <algorithm>
#include <cstdint>

#include "game/scenes/data/settings.hpp"
#include "game/world/geometry.hpp"
#include "game/world/world.hpp"

namespace scenes {

inline bool is_winding_up(const world::Enemy& enemy, const world::Tuning& tuning,
                          std::int32_t now) {
  return now - enemy.wound_up_at < tuning.wind_up_ticks;
}

/// A full bar over one of a thousand says nothing, so only a bar that informs is drawn.
/// `from_keeper` is where the enemy stands, seen from the keeper.
inline float bar_opacity(const world::Enemy& enemy, glm::vec2 from_keeper,
                         const world::Tuning& tuning, std::int32_t now, const BarRules& rules) {
  const world::EnemyKind& kind = tuning.enemies[enemy.kind];
  if (kind.elite || is_winding_up(enemy, tuning, now)) return 1;
  if (enemy.health == kind.health) return 0;
  if (world::is_within(rules.near, {0, 0}, from_keeper)) return 1;
  const auto fading_for = static_cast<float>(now - enemy.hurt_at - rules.linger_ticks);
  return std::clamp(1 - fading_for / rules.fade_ticks, 0.0F, 1.0F);
}

}  // namespace scenes
