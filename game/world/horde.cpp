#include "game/world/horde.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

namespace world {

glm::vec2 Compass::next() {
  constexpr glm::dvec2 golden_turn{-0.7373688780783197, 0.6754902942615238};
  heading_ = {heading_.x * golden_turn.x - heading_.y * golden_turn.y,
              heading_.x * golden_turn.y + heading_.y * golden_turn.x};
  return heading_;
}

float spiral_radius(float inner_radius, std::size_t index) {
  constexpr float area_per_enemy = 190;
  const float area = static_cast<float>(index) * area_per_enemy;
  return std::sqrt(inner_radius * inner_radius + area / std::numbers::pi_v<float>);
}

Horde spawn_on_spiral(const Tuning& tuning, std::size_t count, float inner_radius,
                      std::uint32_t seed) {
  std::vector<std::uint8_t> lottery;
  for (std::size_t kind = 0; kind < tuning.enemies.size(); ++kind) {
    lottery.insert(lottery.end(), tuning.enemies[kind].share, static_cast<std::uint8_t>(kind));
  }
  // The standard fixes this generator's output, but not that of its distributions.
  std::mt19937 random{seed};
  Compass compass;

  Horde horde;
  for (std::size_t enemy = 0; enemy < count; ++enemy) {
    const glm::vec2 position = compass.next() * spiral_radius(inner_radius, enemy);
    const std::uint8_t kind = lottery[random() % lottery.size()];
    horde.x.push_back(position.x);
    horde.y.push_back(position.y);
    horde.step.push_back(tuning.enemies[kind].speed / ticks_per_second);
    horde.kind.push_back(kind);
    horde.health.push_back(tuning.enemies[kind].health);
  }
  horde.pace.assign(count, 1);
  horde.hurt_at.assign(count, long_ago);
  horde.attacked_at.assign(count, long_ago);
  return horde;
}

void chase(Horde& horde, glm::vec2 target, float stop_at) {
  for (std::size_t enemy = 0; enemy < horde.size(); ++enemy) {
    const float dx = target.x - horde.x[enemy];
    const float dy = target.y - horde.y[enemy];
    const float distance = std::sqrt(dx * dx + dy * dy) + 1e-3F;
    // Negative within `stop_at`, which pushes the enemy back out.
    const float stride = std::min(horde.step[enemy] * horde.pace[enemy], distance - stop_at);
    horde.x[enemy] += dx / distance * stride;
    horde.y[enemy] += dy / distance * stride;
  }
}

}  // namespace world
