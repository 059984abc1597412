#include "game/world/spawner.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

namespace world {

float spiral_radius(float inner_radius, std::size_t index) {
  constexpr float area_per_enemy = 190;
  const float area = static_cast<float>(index) * area_per_enemy;
  return std::sqrt(inner_radius * inner_radius + area / std::numbers::pi_v<float>);
}

void Spawner::restart() {
  horde_.clear();
  compass_ = {};
  spawned_ = 0;
}

void Spawner::fill_spiral(std::size_t count, float inner_radius, std::uint32_t seed) {
  int shares = 0;
  for (const EnemyKind& kind : tuning_.enemies) shares += kind.share;
  // The standard fixes this generator's output, but not that of its distributions.
  std::mt19937 random{seed};
  for (std::size_t index = 0; index < count; ++index) {
    std::size_t kind = 0;
    auto ticket = static_cast<int>(random() % shares);
    while ((ticket -= tuning_.enemies[kind].share) >= 0) ++kind;
    spawn(kind, compass_.next() * spiral_radius(inner_radius, index));
  }
}

void Spawner::send_waves(std::span<const Wave> waves, std::int32_t now, glm::vec2 keeper) {
  for (const Wave& wave : waves) {
    const std::int64_t length = std::int64_t{wave.over_s} * ticks_per_second;
    const auto sent_by = [&](std::int64_t tick) {
      const std::int64_t elapsed = tick - std::int64_t{wave.from_s} * ticks_per_second;
      return (std::clamp<std::int64_t>(elapsed, 0, length) * wave.count + length - 1) / length;
    };
    for (auto due = sent_by(now) - sent_by(now - 1); due > 0; --due) {
      send_from_rim(wave.kind, keeper);
    }
  }
}

void Spawner::spawn(std::size_t kind, glm::vec2 position) {
  const EnemyKind& tuned = tuning_.enemies[kind];
  horde_.add({{spawned_++, static_cast<std::uint32_t>(kind), tuned.health},
              position,
              tuned.speed / ticks_per_second});
}

}  // namespace world
