#pragma once

#include <cstdint>

#include <glm/vec2.hpp>

#include "game/world/crowd.hpp"
#include "game/world/grid.hpp"
#include "game/world/horde.hpp"
#include "game/world/tuning.hpp"

namespace world {

struct Input {
  /// Any length; only the direction counts.
  glm::vec2 move{0, 0};
  bool flare = false;
};

struct Player {
  glm::vec2 position{0, 0};
  bool faces_left = false;
  bool walking = false;
  int health = 0;
  int kills = 0;
  std::int32_t hurt_at = long_ago;
  std::int32_t pulsed_at = long_ago;
  std::int32_t flared_at = long_ago;
};

struct WorldOptions {
  std::size_t enemies = 0;
  std::uint32_t seed = 1;
  /// How close to the player the spiral starts.
  float inner_radius = 40;
  /// Heals the player instead of letting them fall, so that a benchmark's load stays steady.
  bool immortal = false;
};

/// The whole simulation. The same options and inputs give the same state, bit for bit, and a tick
/// allocates nothing. A burnt enemy returns at the horde's rim, so their number never changes.
class World {
 public:
  /// The player cannot leave this circle around the origin.
  static constexpr float clearing_radius = 420;

  World(Tuning tuning, const WorldOptions& options);

  void tick(const Input& input);

  std::int32_t now() const { return now_; }
  const Tuning& tuning() const { return tuning_; }
  const Player& player() const { return player_; }
  const Horde& horde() const { return horde_; }
  std::uint64_t state_hash() const;

  /// Visits the enemies in a box, and some just outside it, roughly from top to bottom.
  template <typename Visit>
  void for_each_enemy_near(glm::vec2 center, glm::vec2 half_size, Visit visit) const {
    // The crowd has moved since the grid was built.
    const glm::vec2 reach = half_size + Crowd::max_push;
    grid_.for_each_near(center - reach, center + reach, visit);
  }

 private:
  template <typename Visit>
  void for_each_enemy_within(float reach, Visit visit) const;

  void move_player(glm::vec2 direction);
  void take_attacks();
  void fire(const Burst& burst, std::int32_t& fired_at);

  Tuning tuning_;
  bool immortal_;
  float rim_radius_;
  std::int32_t now_ = 0;
  Player player_;
  Horde horde_;
  Grid grid_;
  Crowd crowd_;
  Compass respawn_compass_;
};

/// A player for benchmarks: walks in a ring and flares now and then.
Input autopilot(std::int32_t tick);

}  // namespace world
