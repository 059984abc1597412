#pragma once

#include <vector>

#include "game/world/horde.hpp"

namespace world::reference {

/// The plain twin of SplitHorde: one record per enemy, and one loop that looks at one neighbour at
/// a time. It computes the same state.
class RecordHorde final : public Horde {
 public:
  RecordHorde(float half_extent, std::size_t capacity);

  const Enemy& at(Slot slot) const override { return records_[slot].enemy; }
  Enemy& at(Slot slot) override { return records_[slot].enemy; }

 private:
  void move(glm::vec2 target, float share, float* next_x, float* next_y) override;
  void replace_with_last(std::size_t index) override;
  void append(const Arrival& arrival) override { records_.push_back(arrival); }
  void sort() override;

  std::vector<Arrival> records_, sorted_;
};

}  // namespace world::reference
