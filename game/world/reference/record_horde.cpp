#include "game/world/reference/record_horde.hpp"

#include <glm/geometric.hpp>

#include "game/world/crowd_rules.hpp"
#include "perfd/scope.hpp"

namespace world::reference {

RecordHorde::RecordHorde(float half_extent, std::size_t capacity) : Horde{half_extent, capacity} {
  records_.reserve(capacity);
  sorted_.reserve(capacity);
}

void RecordHorde::move(glm::vec2 target, float share, float* next_x, float* next_y) {
  const perfd::bench::Scope scope{"crowd"};
  for (Slot slot = 0; slot < records_.size(); ++slot) {
    const glm::vec2 here = records_[slot].position;
    crowd::Pressure pressure;
    for (int row = -1; row <= 1; ++row) {
      const Grid::Run run = crowd::neighbours_in(grid().run_beside(slot, row));
      for (Slot other = run.begin; other < run.end; ++other) {
        const glm::vec2 away = here - records_[other].position;
        const float overlap = crowd::fixed_point - glm::dot(away, away) * crowd::falloff;
        if (overlap <= 0) continue;
        pressure.x += static_cast<std::int32_t>(away.x * overlap);
        pressure.y += static_cast<std::int32_t>(away.y * overlap);
        const float in_front = glm::dot(away, here - target);
        if (in_front > 0) pressure.ahead += static_cast<std::int32_t>(in_front * overlap);
      }
    }
    const glm::vec2 next =
        crowd::next_position(here, records_[slot].step * share, pressure, target);
    next_x[slot] = next.x;
    next_y[slot] = next.y;
  }
}

void RecordHorde::replace_with_last(std::size_t index) {
  records_[index] = records_.back();
  records_.pop_back();
}

void RecordHorde::sort() {
  sorted_.clear();
  for (Slot slot = 0; slot < records_.size(); ++slot) {
    sorted_.push_back(records_[grid().source(slot)]);
    sorted_.back().position = grid().position(slot);
  }
  records_.swap(sorted_);
}

}  // namespace world::reference
