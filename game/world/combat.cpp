// The part of World in which someone gets hurt.
#include <algorithm>

#include "game/world/crowd_rules.hpp"
#include "game/world/world.hpp"
#include "perfd/scope.hpp"

namespace world {
namespace {

Event::Kind event_of(Ability ability) {
  using enum Event::Kind;
  // In the order of Ability.
  constexpr std::array kinds{shot, blast, cleave, mend, bite};
  return kinds[static_cast<std::size_t>(ability)];
}

}  // namespace

void World::fight(bool flare) {
  const perfd::bench::Scope scope{"combat"};
  const auto fire = [&](Event::Kind kind, const Burst& burst, std::int32_t& fired_at) {
    if (now_ - fired_at < burst.cooldown_ticks) return;
    fired_at = now_;
    burn({kind, player_.position, burst.reach}, burst.damage);
  };
  fire(Event::Kind::pulse, powers_.pulse, player_.pulsed_at);
  if (flare) fire(Event::Kind::flare, powers_.flare, player_.flared_at);
  take_attacks();

  for (const Slam& slam : slams_) {
    if (slam.lands_at != now_) continue;
    events_.add({Event::Kind::slam, slam.center, tuning_.slam.reach}, now_);
    if (is_within(tuning_.slam.reach, slam.center, player_.position)) {
      hurt_player(tuning_.slam.damage);
    }
  }
  std::erase_if(slams_, [&](const Slam& slam) { return slam.lands_at == now_; });
}

void World::carry_out(const Strike& strike) {
  const CompanionKind& kind = *strike.by->kind;
  if (kind.ability == Ability::mend) {
    player_.health = std::min(player_.health + kind.burst.damage, powers_.max_health);
  }
  burn({event_of(kind.ability), strike.center, kind.burst.reach, strike.by->position},
       kind.burst.damage);
}

void World::burn(const Event& event, int damage) {
  for (const Slot slot : tactics_->within(event.center, event.reach)) {
    Enemy& enemy = horde_->at(slot);
    if (enemy.health == 0) continue;
    enemy.hurt_at = now_;
    enemy.health = std::max(enemy.health - damage, 0);
    if (enemy.health > 0) continue;

    const glm::vec2 position = horde_->grid().position(slot);
    ++player_.kills;
    horde_->remove(slot);
    events_.add({Event::Kind::burn, position}, now_);
    std::erase_if(slams_, [&](const Slam& slam) { return slam.by_serial == enemy.serial; });
    if (!options_.steady) gems_.drop(position, tuning_.enemies[enemy.kind].xp);
    if (options_.endless) spawner_.send_from_rim(enemy.kind, player_.position);
  }
  // Last, so that a great many burns cannot push their cause out of the list.
  events_.add(event, now_);
}

void World::take_attacks() {
  constexpr float arms_length = crowd::stop_distance + 3;
  const float farthest = std::max(tuning_.slam_range, arms_length);
  for (const Slot slot : tactics_->within(player_.position, farthest)) {
    Enemy& enemy = horde_->at(slot);
    if (enemy.health == 0) continue;
    const EnemyKind& kind = tuning_.enemies[enemy.kind];
    if (kind.elite && now_ - enemy.wound_up_at >= tuning_.slam.cooldown_ticks &&
        slams_.size() < max_slams) {
      enemy.wound_up_at = now_;
      slams_.push_back({enemy.serial, player_.position, now_ + tuning_.wind_up_ticks});
    }
    if (now_ - enemy.attacked_at >= tuning_.attack_cooldown_ticks &&
        is_within(arms_length, player_.position, horde_->grid().position(slot))) {
      enemy.attacked_at = now_;
      hurt_player(kind.damage);
    }
  }
}

void World::hurt_player(int damage) {
  player_.hurt_at = now_;
  player_.health = std::max(player_.health - damage, 0);
  if (options_.steady && player_.health == 0) player_.health = powers_.max_health;
}

}  // namespace world
