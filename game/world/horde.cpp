#include "game/world/horde.hpp"

#include <algorithm>
#include <functional>

#include "game/world/geometry.hpp"
#include "perfd/scope.hpp"

namespace world {

Horde::Horde(float half_extent, std::size_t capacity) : grid_{half_extent, capacity} {
  next_x_.reserve(capacity);
  next_y_.reserve(capacity);
  arriving_.reserve(capacity);
  leaving_.reserve(capacity);
}

void Horde::clear() {
  arriving_.clear();
  leaving_.clear();
  for (Slot slot = 0; slot < grid_.size(); ++slot) remove(slot);
  come_and_go();
  grid_.rebuild({}, {});
}

void Horde::advance(glm::vec2 target, float share, const Terrain& terrain) {
  move(target, share, next_x_.data(), next_y_.data());
  avoid(terrain);
  const perfd::bench::Scope scope{"grid"};
  come_and_go();
  grid_.rebuild(next_x_, next_y_);
  sort();
}

/// Each prop looks for enemies, so that this costs nothing per enemy.
void Horde::avoid(const Terrain& terrain) {
  const perfd::bench::Scope scope{"props"};
  // Under half a tile, so that the horde seeps through a wall rather than sticking behind it.
  constexpr float radius = Terrain::tile_size / 2 - 1;
  for (const Prop& prop : terrain.props()) {
    grid_.for_each_near(prop.center, {radius, radius}, [&](Slot slot) {
      const glm::vec2 next = pushed_out({next_x_[slot], next_y_[slot]}, prop.center, radius);
      next_x_[slot] = next.x;
      next_y_[slot] = next.y;
    });
  }
}

void Horde::come_and_go() {
  // From the back, so that the last enemy is never one that is leaving too.
  std::ranges::sort(leaving_, std::greater{});
  for (const Slot slot : leaving_) {
    for (std::vector<float>* axis : {&next_x_, &next_y_}) {
      (*axis)[slot] = axis->back();
      axis->pop_back();
    }
    replace_with_last(slot);
  }
  for (const Arrival& arrival : arriving_) {
    next_x_.push_back(arrival.position.x);
    next_y_.push_back(arrival.position.y);
    append(arrival);
  }
  leaving_.clear();
  arriving_.clear();
}

}  // namespace world
