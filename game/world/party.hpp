#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "game/world/gems.hpp"
#include "game/world/horde.hpp"
#include "game/world/pathfinder.hpp"
#include "game/world/tactics.hpp"
#include "game/world/tuning.hpp"
#include "game/world/walker.hpp"

namespace world {

struct Companion : Walker {
  const CompanionKind* kind = nullptr;
  /// Its place in the ring around the keeper.
  glm::vec2 post{};
  glm::vec2 waypoint{};
  std::int32_t struck_at = long_ago;
};

/// A companion's ability, for the world to carry out.
struct Strike {
  const Companion* by;
  glm::vec2 center;
};

/// The keeper's companions. Each looks around and plans its path once per cadence, and they take
/// turns, so that no tick pays for all of them.
class Party {
 public:
  static constexpr std::size_t max_size = 8;

  /// What a companion can see.
  struct Situation {
    std::int32_t now;
    glm::vec2 keeper;
    bool keeper_is_hurt;
    float rally;
    const Grid& enemies;
    Tactics& tactics;
    const Gems& gems;
  };

  /// Both must outlive it.
  Party(std::span<const CompanionKind> kinds, const Terrain& terrain);

  void gather(glm::vec2 keeper);
  /// The strikes hold until the next tick.
  std::span<const Strike> tick(const Situation& situation);

  std::span<const Companion> members() const { return members_; }

 private:
  void think(Companion& companion, const Situation& situation);

  const Terrain& terrain_;
  Pathfinder pathfinder_;
  std::vector<Companion> members_;
  std::vector<Strike> strikes_;
};

}  // namespace world
