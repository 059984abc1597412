#include "game/world/split_horde.hpp"

#include <numeric>
#include <utility>

#include "perfd/scope.hpp"

namespace world {

SplitHorde::SplitHorde(float half_extent, std::size_t capacity, InstructionSet instructions)
    : Horde{half_extent, capacity},
      crowd_{capacity, instructions},
      hot_{std::vector<float>(capacity), std::vector<std::uint32_t>(capacity)},
      sorted_{hot_},
      cold_(capacity),
      unused_cold_(capacity) {
  std::iota(unused_cold_.rbegin(), unused_cold_.rend(), 0);
}

void SplitHorde::move(glm::vec2 target, float share, float* next_x, float* next_y) {
  {
    const perfd::bench::Scope scope{"crowd"};
    crowd_.press(grid(), target);
  }
  const perfd::bench::Scope scope{"chase"};
  crowd_.move(grid(), hot_.step.data(), share, target, next_x, next_y);
}

void SplitHorde::replace_with_last(std::size_t index) {
  unused_cold_.push_back(hot_.cold_index[index]);
  --count_;
  hot_.step[index] = hot_.step[count_];
  hot_.cold_index[index] = hot_.cold_index[count_];
}

void SplitHorde::append(const Arrival& arrival) {
  hot_.step[count_] = arrival.step;
  hot_.cold_index[count_] = unused_cold_.back();
  ++count_;
  cold_[unused_cold_.back()] = arrival.enemy;
  unused_cold_.pop_back();
}

void SplitHorde::sort() {
  for (Slot slot = 0; slot < count_; ++slot) {
    const std::uint32_t source = grid().source(slot);
    sorted_.step[slot] = hot_.step[source];
    sorted_.cold_index[slot] = hot_.cold_index[source];
  }
  std::swap(hot_, sorted_);
}

}  // namespace world
