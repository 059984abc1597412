#include "game/world/grid.hpp"

#include <cassert>
#include <numeric>

namespace world {

Grid::Grid(float half_extent, float cell_size, std::size_t point_count)
    : half_extent_{half_extent},
      cells_per_unit_{1 / cell_size},
      side_{static_cast<int>(2 * half_extent / cell_size) + 1},
      first_slot_(index_of(side_, side_) + 2),
      cell_of_point_(point_count),
      points_(point_count) {}

void Grid::rebuild(std::span<const float> x, std::span<const float> y) {
  assert(x.size() == points_.size() && y.size() == points_.size());
  for (std::size_t point = 0; point < x.size(); ++point) {
    cell_of_point_[point] = index_of(cell_along(y[point]), cell_along(x[point]));
  }
  std::ranges::fill(first_slot_, 0);
  for (const std::uint32_t cell : cell_of_point_) ++first_slot_[cell];
  std::partial_sum(first_slot_.begin(), first_slot_.end(), first_slot_.begin());
  // Each entry now marks its cell's end; filling the cell backwards walks it to the start.
  for (auto point = static_cast<std::uint32_t>(x.size()); point-- > 0;) {
    points_[--first_slot_[cell_of_point_[point]]] = point;
  }
}

}  // namespace world
