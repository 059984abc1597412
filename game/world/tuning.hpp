#pragma once

#include <string>
#include <vector>

namespace world {

constexpr int ticks_per_second = 60;

// Distances are in world units, which are pixels of the art; speeds are per second.

struct EnemyKind {
  /// Also the name of its sprite sheet.
  std::string name;
  float speed = 20;
  int health = 3;
  int damage = 2;
  /// Its weight in the horde's mix.
  int share = 1;
};

/// A burst of light that burns every enemy within reach.
struct Burst {
  float reach = 0;
  int damage = 0;
  int cooldown_ticks = 1;
};

struct Tuning {
  float player_speed = 72;
  int player_health = 100;
  /// Fires by itself.
  Burst pulse{.reach = 46, .damage = 1, .cooldown_ticks = 36};
  /// Fires when the player asks.
  Burst flare{.reach = 110, .damage = 6, .cooldown_ticks = 240};
  int attack_cooldown_ticks = 50;
  /// How many times a tick overlapping enemies are pushed apart.
  int crowd_passes = 1;
  /// From 1 to 256 of them.
  std::vector<EnemyKind> enemies{{.name = "shambler"}};
};

}  // namespace world
