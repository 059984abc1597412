#include "game/world/grid.hpp"

#include <cassert>
#include <cmath>
#include <numeric>

namespace world {

Grid::Grid(float half_extent, std::size_t capacity)
    : half_extent_{half_extent},
      last_cell_{std::floor(2 * half_extent / cell_size)},
      row_length_{static_cast<std::ptrdiff_t>(last_cell_) + 3},
      first_slot_(row_length_ * row_length_ + 1),
      cell_of_point_(capacity),
      cell_of_slot_(capacity),
      source_(capacity),
      x_(capacity + padding),
      y_(capacity + padding) {}

void Grid::rebuild(std::span<const float> x, std::span<const float> y) {
  assert(x.size() == y.size() && x.size() <= source_.size());
  size_ = static_cast<Slot>(x.size());
  for (std::size_t point = 0; point < x.size(); ++point) {
    cell_of_point_[point] = index_of(cell_along(y[point]), cell_along(x[point]));
  }
  std::ranges::fill(first_slot_, 0);
  for (std::size_t point = 0; point < x.size(); ++point) ++first_slot_[cell_of_point_[point]];
  std::partial_sum(first_slot_.begin(), first_slot_.end(), first_slot_.begin());
  // Each entry now marks its cell's end; filling the cell backwards walks it to the start.
  for (std::uint32_t point = size_; point-- > 0;) {
    const std::uint32_t cell = cell_of_point_[point];
    const Slot slot = --first_slot_[cell];
    cell_of_slot_[slot] = cell;
    source_[slot] = point;
    x_[slot] = x[point];
    y_[slot] = y[point];
  }
}

}  // namespace world
