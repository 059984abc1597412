#pragma once

#include "game/world/tactics.hpp"

namespace world::reference {

/// The plain twin of GridTactics: every question looks at every enemy, and is asked every tick.
class BruteTactics final : public Tactics {
 public:
  /// The grid is no more than its list of positions.
  BruteTactics(const Grid& grid, std::size_t capacity) : grid_{grid} { found_.reserve(capacity); }

  int cadence_ticks() const override { return 1; }
  std::optional<Slot> nearest(glm::vec2 from, float range) override;
  std::optional<glm::vec2> densest(glm::vec2 from, float range, float reach) override;
  std::span<const Slot> within(glm::vec2 center, float reach) override;

 private:
  const Grid& grid_;
  std::vector<Slot> found_;
};

}  // namespace world::reference
