#include "game/world/party.hpp"

#include "game/world/geometry.hpp"
#include "perfd/scope.hpp"

namespace world {
namespace {

std::optional<glm::vec2> nearest_enemy(const Party::Situation& situation, glm::vec2 from,
                                       float range) {
  const std::optional<Slot> slot = situation.tactics.nearest(from, range);
  return slot ? std::optional{situation.enemies.position(*slot)} : std::nullopt;
}

/// Where the companion has business, if not at its post.
std::optional<glm::vec2> errand(const Companion& companion, const Party::Situation& situation) {
  const CompanionKind& kind = *companion.kind;
  if (kind.ability == Ability::fetch) {
    return situation.gems.nearest_lying(situation.keeper, kind.range);
  }
  if (kind.ability != Ability::cleave) return std::nullopt;
  return nearest_enemy(situation, situation.keeper, kind.range);
}

std::optional<glm::vec2> aim(const Companion& companion, const Party::Situation& situation) {
  const CompanionKind& kind = *companion.kind;
  switch (kind.ability) {
    case Ability::shot:
      return nearest_enemy(situation, companion.position, kind.range);
    case Ability::blast:
      return situation.tactics.densest(companion.position, kind.range, kind.burst.reach);
    case Ability::mend: {
      const bool is_near = is_within(kind.range, companion.position, situation.keeper);
      return is_near && situation.keeper_is_hurt ? std::optional{situation.keeper} : std::nullopt;
    }
    case Ability::cleave:
    case Ability::fetch:
      break;
  }
  const bool can_hit = nearest_enemy(situation, companion.position, kind.burst.reach).has_value();
  return can_hit ? std::optional{companion.position} : std::nullopt;
}

}  // namespace

Party::Party(std::span<const CompanionKind> kinds, const Terrain& terrain)
    : terrain_{terrain}, pathfinder_{terrain} {
  constexpr float ring_radius = 28;
  Compass compass;
  for (const CompanionKind& kind : kinds) {
    members_.push_back({.kind = &kind, .post = compass.next() * ring_radius});
  }
  strikes_.reserve(kinds.size());
}

void Party::gather(glm::vec2 keeper) {
  for (Companion& companion : members_) {
    const glm::vec2 place = terrain_.nearest_footing(keeper + companion.post);
    companion = {{place}, companion.kind, companion.post, place};
  }
}

std::span<const Strike> Party::tick(const Situation& situation) {
  strikes_.clear();
  const auto cadence = static_cast<std::size_t>(situation.tactics.cadence_ticks());
  for (std::size_t index = 0; index < members_.size(); ++index) {
    Companion& companion = members_[index];
    if (situation.now % cadence == index * cadence / members_.size()) think(companion, situation);
    const float stride = companion.kind->speed / ticks_per_second;
    companion.move_to(
        terrain_.nearest_footing(step_towards(companion.position, companion.waypoint, stride)));
  }
  return strikes_;
}

void Party::think(Companion& companion, const Situation& situation) {
  glm::vec2 goal = situation.keeper + companion.post;
  {
    const perfd::bench::Scope scope{"tactics"};
    goal = errand(companion, situation).value_or(goal);
    const auto rested = static_cast<float>(situation.now - companion.struck_at) * situation.rally;
    if (rested >= companion.kind->burst.cooldown_ticks) {
      if (const std::optional<glm::vec2> center = aim(companion, situation)) {
        companion.struck_at = situation.now;
        companion.faces_left = center->x < companion.position.x;
        strikes_.push_back({&companion, *center});
      }
    }
  }
  const perfd::bench::Scope scope{"paths"};
  companion.waypoint =
      pathfinder_.next_waypoint(companion.position, terrain_.nearest_footing(goal));
}

}  // namespace world
