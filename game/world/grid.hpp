#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include <glm/vec2.hpp>

namespace world {

/// Finds the points near a place. `rebuild` counting-sorts them by cell, row by row, so the cells
/// side by side in a row are one unbroken run of slots. It allocates only when constructed.
class Grid {
 public:
  /// The slots from `begin` up to `end`.
  struct Run {
    std::uint32_t begin, end;
  };

  /// Covers a square around the origin. Points beyond it fall into the cells at its edge.
  Grid(float half_extent, float cell_size, std::size_t point_count);

  void rebuild(std::span<const float> x, std::span<const float> y);

  /// The column of an x, or the row of a y.
  int cell_along(float coordinate) const {
    const float cell = (coordinate + half_extent_) * cells_per_unit_;
    return static_cast<int>(std::clamp(cell, 0.0F, static_cast<float>(side_ - 1)));
  }
  /// The row and both columns may lie one cell outside the grid.
  Run run(int row, int first_column, int last_column) const {
    return {first_slot_[index_of(row, first_column)], first_slot_[index_of(row, last_column) + 1]};
  }
  /// The index, in the arrays given to `rebuild`, of the point in each slot.
  std::span<const std::uint32_t> points() const { return points_; }

  /// Visits every point of the cells that the box touches, top row first.
  template <typename Visit>
  void for_each_near(glm::vec2 low, glm::vec2 high, Visit visit) const {
    const int first_column = cell_along(low.x);
    const int last_column = cell_along(high.x);
    for (int row = cell_along(low.y); row <= cell_along(high.y); ++row) {
      const Run slots = run(row, first_column, last_column);
      for (std::uint32_t slot = slots.begin; slot < slots.end; ++slot) visit(points_[slot]);
    }
  }

 private:
  /// A border of empty cells spares neighbour look-ups their bounds checks.
  std::uint32_t index_of(int row, int column) const { return (row + 1) * (side_ + 2) + column + 1; }

  float half_extent_;
  float cells_per_unit_;
  int side_;
  std::vector<std::uint32_t> first_slot_;
  std::vector<std::uint32_t> cell_of_point_;
  std::vector<std::uint32_t> points_;
};

}  // namespace world
