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
  /// Its weight in the endless horde's mix.
  int share = 1;
  int xp = 1;
  /// An elite winds up and slams the ground.
  bool elite = false;

  bool operator==(const EnemyKind&) const = default;
};

/// Something that hurts everyone within reach.
struct Burst {
  float reach = 0;
  int damage = 0;
  int cooldown_ticks = 1;

  bool operator==(const Burst&) const = default;
};

enum class Ability {
  shot,    ///< Hits the nearest enemy.
  blast,   ///< Hits the densest cluster.
  cleave,  ///< Walks up to whatever is nearest the keeper, and hits all around.
  mend,    ///< Heals the keeper by its damage, and burns what is next to them.
  fetch,   ///< Runs for gems, and bites what is in the way.
};

struct CompanionKind {
  /// Also the name of its sprite sheet.
  std::string name;
  Ability ability = Ability::shot;
  float speed = 80;
  /// How far away it looks for a target.
  float range = 110;
  Burst burst{.reach = 4, .damage = 1, .cooldown_ticks = 60};

  bool operator==(const CompanionKind&) const = default;
};

struct GrowthTuning {
  /// Each level takes this much more than the last.
  int xp_per_level = 8;
  /// Gems this close fly to the keeper.
  float lure = 44;
  /// What one rank of an upgrade adds, as a fraction.
  float gain_per_rank = 0.2F;

  bool operator==(const GrowthTuning&) const = default;
};

struct Tuning {
  float player_speed = 72;
  int player_health = 100;
  /// Fires by itself.
  Burst pulse{.reach = 46, .damage = 1, .cooldown_ticks = 36};
  /// Fires when the player asks.
  Burst flare{.reach = 110, .damage = 6, .cooldown_ticks = 240};
  /// An elite's, aimed at where the keeper stood when the wind-up began.
  Burst slam{.reach = 34, .damage = 22, .cooldown_ticks = 170};
  float slam_range = 70;
  int wind_up_ticks = 54;
  int attack_cooldown_ticks = 50;
  /// Into how many steps the horde's movement in one tick is divided.
  int crowd_passes = 1;
  GrowthTuning growth;
  /// From 1 to 256 of them.
  std::vector<EnemyKind> enemies{{.name = "shambler"}};
  std::vector<CompanionKind> companions;

  bool operator==(const Tuning&) const = default;
};

}  // namespace world
