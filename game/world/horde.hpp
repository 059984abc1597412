#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <glm/vec2.hpp>

#include "game/world/grid.hpp"
#include "game/world/terrain.hpp"

namespace world {

/// Far enough in the past that every cooldown has run out.
constexpr std::int32_t long_ago = -1'000'000;

/// What is set at spawn, or changes only in a fight.
struct Enemy {
  /// Counts up from the first enemy of the night.
  std::uint32_t serial = 0;
  /// An index into Tuning::enemies.
  std::uint32_t kind = 0;
  std::int32_t health = 0;
  std::int32_t hurt_at = long_ago;
  std::int32_t attacked_at = long_ago;
  std::int32_t wound_up_at = long_ago;
};

struct Arrival {
  Enemy enemy;
  glm::vec2 position;
  /// Distance per tick, unhindered.
  float step;
};

/// Every enemy, in the order of its grid. Nothing here allocates after construction.
/// A subclass decides how they lie in memory.
class Horde {
 public:
  Horde(float half_extent, std::size_t capacity);
  virtual ~Horde() = default;

  const Grid& grid() const { return grid_; }
  virtual const Enemy& at(Slot slot) const = 0;
  virtual Enemy& at(Slot slot) = 0;

  /// Both wait for the next `advance`, so that slots hold for the whole tick.
  void add(const Arrival& arrival) { arriving_.push_back(arrival); }
  void remove(Slot slot) { leaving_.push_back(slot); }
  void clear();

  /// Moves every enemy towards `target` by that `share` of its step, and around the props.
  void advance(glm::vec2 target, float share, const Terrain& terrain);

 protected:
  // Between `move` and `sort`, an enemy's index is its old slot, or comes from the two below.

  /// Writes each enemy's next position.
  virtual void move(glm::vec2 target, float share, float* next_x, float* next_y) = 0;
  virtual void replace_with_last(std::size_t index) = 0;
  virtual void append(const Arrival& arrival) = 0;
  /// Brings the enemies into the order of the grid, which has just been rebuilt.
  virtual void sort() = 0;

 private:
  void avoid(const Terrain& terrain);
  void come_and_go();

  Grid grid_;
  std::vector<float> next_x_, next_y_;
  std::vector<Arrival> arriving_;
  std::vector<Slot> leaving_;
};

}  // namespace world
