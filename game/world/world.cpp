#include "game/world/world.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include <glm/geometric.hpp>

#include "perfd/scope.hpp"

namespace world {
namespace {

using perfd::bench::Scope;

constexpr float body_radius = 10;
constexpr float attack_reach = body_radius + 3;
/// Beyond the corners of the screen, so that nobody appears out of thin air.
constexpr float min_rim_radius = 400;

/// FNV-1a, a word at a time.
class Hasher {
 public:
  template <typename Value>
  void add(Value value) {
    hash_ = (hash_ ^ std::bit_cast<std::uint32_t>(value)) * 0x100000001b3;
  }
  std::uint64_t hash() const { return hash_; }

 private:
  std::uint64_t hash_ = 0xcbf29ce484222325;
};

}  // namespace

World::World(Tuning tuning, const WorldOptions& options)
    : tuning_{std::move(tuning)},
      immortal_{options.immortal},
      rim_radius_{std::max(spiral_radius(options.inner_radius, options.enemies), min_rim_radius)},
      player_{.health = tuning_.player_health},
      horde_{spawn_on_spiral(tuning_, options.enemies, options.inner_radius, options.seed)},
      grid_{rim_radius_ + clearing_radius, Crowd::spacing, options.enemies},
      crowd_{options.enemies} {
  grid_.rebuild(horde_.x, horde_.y);
}

template <typename Visit>
void World::for_each_enemy_within(float reach, Visit visit) const {
  for_each_enemy_near(player_.position, {reach, reach}, [&](std::uint32_t enemy) {
    const glm::vec2 offset = horde_.position(enemy) - player_.position;
    if (glm::dot(offset, offset) <= reach * reach) visit(enemy);
  });
}

void World::tick(const Input& input) {
  ++now_;
  if (player_.health == 0) return;
  move_player(input.move);
  {
    const Scope scope{"chase"};
    chase(horde_, player_.position, body_radius);
  }
  for (int pass = 0; pass < tuning_.crowd_passes; ++pass) {
    {
      const Scope scope{"grid"};
      grid_.rebuild(horde_.x, horde_.y);
    }
    const Scope scope{"crowd"};
    crowd_.separate(horde_, grid_, player_.position);
  }
  const Scope scope{"combat"};
  fire(tuning_.pulse, player_.pulsed_at);
  if (input.flare) fire(tuning_.flare, player_.flared_at);
  take_attacks();
}

void World::move_player(glm::vec2 direction) {
  player_.walking = direction != glm::vec2{0, 0};
  if (!player_.walking) return;
  if (direction.x != 0) player_.faces_left = direction.x < 0;
  player_.position += glm::normalize(direction) * (tuning_.player_speed / ticks_per_second);
  const float from_center = glm::length(player_.position);
  if (from_center > clearing_radius) player_.position *= clearing_radius / from_center;
}

void World::take_attacks() {
  for_each_enemy_within(attack_reach, [&](std::uint32_t enemy) {
    if (now_ - horde_.attacked_at[enemy] < tuning_.attack_cooldown_ticks) return;
    horde_.attacked_at[enemy] = now_;
    player_.health = std::max(player_.health - tuning_.enemies[horde_.kind[enemy]].damage, 0);
    player_.hurt_at = now_;
  });
  if (immortal_ && player_.health == 0) player_.health = tuning_.player_health;
}

void World::fire(const Burst& burst, std::int32_t& fired_at) {
  if (now_ - fired_at < burst.cooldown_ticks) return;
  fired_at = now_;
  for_each_enemy_within(burst.reach, [&](std::uint32_t enemy) {
    horde_.hurt_at[enemy] = now_;
    horde_.health[enemy] -= burst.damage;
    if (horde_.health[enemy] > 0) return;

    ++player_.kills;
    const glm::vec2 rim = player_.position + respawn_compass_.next() * rim_radius_;
    horde_.x[enemy] = rim.x;
    horde_.y[enemy] = rim.y;
    horde_.health[enemy] = tuning_.enemies[horde_.kind[enemy]].health;
    horde_.hurt_at[enemy] = long_ago;
  });
}

std::uint64_t World::state_hash() const {
  Hasher hasher;
  for (const int value : {now_, player_.health, player_.kills}) hasher.add(value);
  hasher.add(player_.position.x);
  hasher.add(player_.position.y);
  for (std::size_t enemy = 0; enemy < horde_.size(); ++enemy) {
    hasher.add(horde_.x[enemy]);
    hasher.add(horde_.y[enemy]);
    hasher.add(horde_.health[enemy]);
  }
  return hasher.hash();
}

Input autopilot(std::int32_t tick) {
  constexpr std::array<glm::vec2, 8> ring{
      {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};
  constexpr int ticks_per_leg = 45;
  // An early flare would clear the screen of a small horde before it had been measured.
  constexpr int ticks_per_flare = 480;
  return {.move = ring[tick / ticks_per_leg % ring.size()],
          .flare = tick % ticks_per_flare == ticks_per_flare - 1};
}

}  // namespace world
