#include "game/world/growth.hpp"

#include <algorithm>
#include <cassert>

namespace world {

void Growth::gain(int xp) {
  xp_ += xp;
  while (offer_count_ == 0 && xp_ >= xp_needed()) {
    xp_ -= xp_needed();
    ++level_;
    deal_offers();
  }
}

void Growth::choose(std::size_t offer) {
  assert(offer < offer_count_);
  ++ranks_[static_cast<std::size_t>(shuffled_[offer])];
  offer_count_ = 0;
  gain(0);
}

Powers Growth::powers(const Tuning& tuning) const {
  const auto factor = [&](Upgrade upgrade, float weight) {
    return 1 + weight * tuning.growth.gain_per_rank * static_cast<float>(rank(upgrade));
  };
  const auto improved = [&](const Burst& burst) {
    const float cooldown = static_cast<float>(burst.cooldown_ticks) / factor(Upgrade::haste, 1);
    return Burst{burst.reach * factor(Upgrade::reach, 0.5F), burst.damage + rank(Upgrade::heat),
                 std::max(static_cast<int>(cooldown), 1)};
  };
  return {.speed = tuning.player_speed * factor(Upgrade::stride, 0.5F),
          .max_health = static_cast<int>(tuning.player_health * factor(Upgrade::heart, 1)),
          .pulse = improved(tuning.pulse),
          .flare = improved(tuning.flare),
          .lure = tuning.growth.lure * factor(Upgrade::lure, 2),
          .rally = factor(Upgrade::rally, 1)};
}

/// Shuffled here, because std::shuffle differs between libraries.
void Growth::deal_offers() {
  std::size_t count = 0;
  for (std::size_t upgrade = 0; upgrade < ranks_.size(); ++upgrade) {
    if (ranks_[upgrade] == max_rank) continue;
    shuffled_[count] = static_cast<Upgrade>(upgrade);
    std::swap(shuffled_[count], shuffled_[random_() % (count + 1)]);
    ++count;
  }
  offer_count_ = std::min(count, max_offers);
}

}  // namespace world
