#include "game/world/world.hpp"

#include <algorithm>

#include "game/world/hasher.hpp"
#include "game/world/reference/brute_tactics.hpp"
#include "game/world/reference/record_horde.hpp"
#include "game/world/split_horde.hpp"
#include "perfd/scope.hpp"

namespace world {
namespace {

using perfd::bench::Scope;

std::size_t most_enemies(const Level& level, const WorldOptions& options) {
  std::size_t total = 0;
  for (const Wave& wave : level.waves) total += wave.count;
  return options.endless.value_or(total);
}

float rim_radius(const WorldOptions& options) {
  return std::max(spiral_radius(options.inner_radius, options.endless.value_or(0)),
                  Spawner::min_rim_radius);
}

std::unique_ptr<Horde> make_horde(const Terrain& terrain, std::size_t capacity,
                                  const WorldOptions& options) {
  const float extent = rim_radius(options) + std::max(terrain.half_size().x, terrain.half_size().y);
  if (!options.split_horde) return std::make_unique<reference::RecordHorde>(extent, capacity);
  return std::make_unique<SplitHorde>(extent, capacity, options.instructions);
}

std::unique_ptr<Tactics> make_tactics(const Grid& grid, std::size_t capacity,
                                      const WorldOptions& options) {
  if (!options.grid_tactics) return std::make_unique<reference::BruteTactics>(grid, capacity);
  return std::make_unique<GridTactics>(grid, capacity);
}

}  // namespace

World::World(Tuning tuning, Level level, const WorldOptions& options)
    : tuning_{std::move(tuning)},
      level_{std::move(level)},
      options_{options},
      terrain_{level_.map},
      horde_{make_horde(terrain_, most_enemies(level_, options), options)},
      tactics_{make_tactics(horde_->grid(), most_enemies(level_, options), options)},
      spawner_{tuning_, *horde_, rim_radius(options)},
      party_{tuning_.companions, terrain_},
      growth_{tuning_.growth, options.seed} {
  slams_.reserve(max_slams);
  restart();
}

void World::restart() {
  now_ = 0;
  growth_ = {tuning_.growth, options_.seed};
  powers_ = growth_.powers(tuning_);
  player_ = {.health = powers_.max_health};
  party_.gather(player_.position);
  gems_.clear();
  slams_.clear();
  events_.clear();
  spawner_.restart();
  spawner_.fill_spiral(options_.endless.value_or(0), options_.inner_radius, options_.seed);
  horde_->advance(player_.position, 0, terrain_);
}

void World::tick(const Input& input) {
  if (outcome() != Outcome::undecided) return;
  if (!growth_.offers().empty()) {
    if (input.choice) take_upgrade(*input.choice);
    return;
  }
  ++now_;
  move_player(input.move);
  if (!options_.endless) spawner_.send_waves(level_.waves, now_, player_.position);
  for (int pass = 0; pass < tuning_.crowd_passes; ++pass) {
    horde_->advance(player_.position, 1.0F / tuning_.crowd_passes, terrain_);
  }
  lead_party();
  fight(input.flare);
  gather_gems();
}

std::optional<std::int32_t> World::ticks_to_dawn() const {
  if (options_.endless) return std::nullopt;
  return level_.dawn_s * ticks_per_second - now_;
}

Outcome World::outcome() const {
  if (player_.health == 0) return Outcome::lost;
  return ticks_to_dawn() == 0 ? Outcome::won : Outcome::undecided;
}

void World::take_upgrade(std::size_t offer) {
  const int old_max_health = powers_.max_health;
  growth_.choose(offer);
  powers_ = growth_.powers(tuning_);
  if (powers_.max_health > old_max_health) player_.health = powers_.max_health;
  events_.add({Event::Kind::level_up, player_.position, 40}, now_);
}

void World::move_player(glm::vec2 direction) {
  const glm::vec2 stride = step_towards({0, 0}, direction, 1) * (powers_.speed / ticks_per_second);
  player_.move_to(terrain_.nearest_footing(player_.position + stride));
}

void World::lead_party() {
  const Scope scope{"companions"};
  const Party::Situation situation{.now = now_,
                                   .keeper = player_.position,
                                   .keeper_is_hurt = player_.health < powers_.max_health,
                                   .rally = powers_.rally,
                                   .enemies = horde_->grid(),
                                   .tactics = *tactics_,
                                   .gems = gems_};
  for (const Strike& strike : party_.tick(situation)) carry_out(strike);
}

void World::gather_gems() {
  const Scope scope{"gems"};
  gems_.lure(player_.position, powers_.lure);
  for (const Companion& companion : companions()) {
    if (companion.kind->ability != Ability::fetch) continue;
    gems_.lure(companion.position, companion.kind->burst.reach);
  }
  growth_.gain(gems_.fly_to(player_.position));
}

std::uint64_t World::state_hash() const {
  Hasher hasher;
  hasher.add(now_, player_.position, player_.health, player_.kills, growth_.level(), growth_.xp());
  for (const Companion& companion : companions()) hasher.add(companion.position);
  for (const Gem& gem : gems()) hasher.add(gem.position, gem.xp);
  for (Slot slot = 0; slot < horde_->grid().size(); ++slot) {
    hasher.add(horde_->grid().position(slot), horde().at(slot).serial, horde().at(slot).health);
  }
  return hasher.hash();
}

}  // namespace world
