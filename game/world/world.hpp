#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <glm/vec2.hpp>

#include "game/world/crowd.hpp"
#include "game/world/events.hpp"
#include "game/world/growth.hpp"
#include "game/world/party.hpp"
#include "game/world/spawner.hpp"

namespace world {

constexpr int max_enemies = 100'000;

struct Input {
  /// A length over 1 counts as 1.
  glm::vec2 move{0, 0};
  bool flare = false;
  /// One of Growth::offers, by index.
  std::optional<std::size_t> choice;
};

struct Player : Walker {
  int health = 0;
  int kills = 0;
  std::int32_t hurt_at = long_ago;
  std::int32_t pulsed_at = long_ago;
  std::int32_t flared_at = long_ago;
};

/// An elite's blow, on its way down.
struct Slam {
  std::uint32_t by_serial;
  glm::vec2 center;
  std::int32_t lands_at;
};

enum class Outcome { undecided, won, lost };

struct WorldOptions {
  /// In place of the level's waves and its dawn: this many enemies, each of which returns when
  /// it is burnt.
  std::optional<std::size_t> endless;
  /// How close to the player an endless horde starts.
  float inner_radius = 40;
  std::uint32_t seed = 1;
  /// Keeps a benchmark's load steady: the player cannot fall, and nothing drops gems.
  bool steady = false;
  /// False chooses the plain twin in reference/.
  bool split_horde = true;
  bool grid_tactics = true;
  InstructionSet instructions = best_instruction_set();
};

/// One night of the game. The same options and inputs give the same state, bit for bit, and only
/// the constructor allocates.
class World {
 public:
  World(Tuning tuning, Level level, const WorldOptions& options);
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  void restart();
  void tick(const Input& input);

  std::int32_t now() const { return now_; }
  /// Nothing in an endless night.
  std::optional<std::int32_t> ticks_to_dawn() const;
  Outcome outcome() const;
  std::uint64_t state_hash() const;

  const Tuning& tuning() const { return tuning_; }
  const Level& level() const { return level_; }
  const Terrain& terrain() const { return terrain_; }
  const Player& player() const { return player_; }
  const Growth& growth() const { return growth_; }
  const Powers& powers() const { return powers_; }
  /// An enemy that was burnt in this tick is still there, with no health.
  const Horde& horde() const { return *horde_; }
  std::span<const Companion> companions() const { return party_.members(); }
  std::span<const Gem> gems() const { return gems_.all(); }
  std::span<const Slam> slams() const { return slams_; }
  const Events& events() const { return events_; }

 private:
  /// More elites than this wait their turn.
  static constexpr std::size_t max_slams = 16;

  void take_upgrade(std::size_t offer);
  void move_player(glm::vec2 direction);
  void lead_party();
  void gather_gems();

  // In combat.cpp.
  void fight(bool flare);
  void carry_out(const Strike& strike);
  void burn(const Event& event, int damage);
  void take_attacks();
  void hurt_player(int damage);

  Tuning tuning_;
  Level level_;
  WorldOptions options_;
  Terrain terrain_;
  std::unique_ptr<Horde> horde_;
  std::unique_ptr<Tactics> tactics_;
  Spawner spawner_;
  Party party_;
  Growth growth_;
  Powers powers_{};
  Gems gems_;
  std::vector<Slam> slams_;
  Events events_;
  Player player_;
  std::int32_t now_ = 0;
};

}  // namespace world
