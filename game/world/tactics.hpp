#pragma once

#include <optional>
#include <span>
#include <vector>

#include <glm/vec2.hpp>

#include "game/world/grid.hpp"

namespace world {

/// Answers what the party and the lantern ask about the horde, without allocating.
class Tactics {
 public:
  virtual ~Tactics() = default;

  /// How many ticks a companion goes on with one answer.
  virtual int cadence_ticks() const = 0;
  /// Of two that are equally near, the earlier slot.
  virtual std::optional<Slot> nearest(glm::vec2 from, float range) = 0;
  /// Where to aim, near an enemy in range, so that many are within `reach`.
  virtual std::optional<glm::vec2> densest(glm::vec2 from, float range, float reach) = 0;
  /// In order. They hold until the next question.
  virtual std::span<const Slot> within(glm::vec2 center, float reach) = 0;
};

/// Looks only at the cells in range, so no answer costs more in a larger horde.
class GridTactics final : public Tactics {
 public:
  /// The grid must outlive it.
  GridTactics(const Grid& grid, std::size_t capacity) : grid_{grid} { found_.reserve(capacity); }

  /// 150 ms. Nobody sees a companion steer for a spot that old.
  int cadence_ticks() const override { return 9; }
  std::optional<Slot> nearest(glm::vec2 from, float range) override;
  std::optional<glm::vec2> densest(glm::vec2 from, float range, float reach) override;
  std::span<const Slot> within(glm::vec2 center, float reach) override;

 private:
  const Grid& grid_;
  std::vector<Slot> found_;
};

}  // namespace world
