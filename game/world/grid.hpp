#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <glm/vec2.hpp>

namespace world {

/// A point's place in the grid's order. It holds until the next rebuild.
using Slot = std::uint32_t;

/// Finds the points near a place. `rebuild` counting-sorts them by cell, row by row, so the cells
/// side by side in a row are one unbroken run of slots. It allocates only when constructed.
class Grid {
 public:
  static constexpr float cell_size = 13;
  /// A vector load may read this many floats, starting at any slot up to `size()`.
  static constexpr std::size_t padding = 8;

  /// The slots from `begin` up to `end`.
  struct Run {
    Slot begin, end;

    std::uint32_t size() const { return end - begin; }
  };

  /// Covers a square around the origin. Points beyond it fall into the cells at its edge.
  Grid(float half_extent, std::size_t capacity);

  void rebuild(std::span<const float> x, std::span<const float> y);

  Slot size() const { return size_; }
  glm::vec2 position(std::size_t slot) const { return {x_[slot], y_[slot]}; }
  const float* x() const { return x_.data(); }
  const float* y() const { return y_.data(); }
  /// Where the slot's point was in the arrays given to `rebuild`.
  std::uint32_t source(Slot slot) const { return source_[slot]; }

  /// The column of an x, or the row of a y.
  int cell_along(float coordinate) const {
    const float cell = (coordinate + half_extent_) * (1 / cell_size);
    return static_cast<int>(std::min(std::max(cell, 0.0F), last_cell_));
  }
  /// The row and both columns may lie one cell outside the grid.
  Run run(int row, int first_column, int last_column) const {
    return {first_slot_[index_of(row, first_column)], first_slot_[index_of(row, last_column) + 1]};
  }
  /// The three cells around the slot's own, in the row that is -1, 0 or 1 further down.
  Run run_beside(Slot slot, int rows_down) const {
    const Slot* middle = &first_slot_[cell_of_slot_[slot]] + rows_down * row_length_;
    return {middle[-1], middle[2]};
  }

  /// Visits, in order, every slot of the cells that a box touches.
  template <typename Visit>
  void for_each_near(glm::vec2 center, glm::vec2 half_size, Visit visit) const {
    const int first_column = cell_along(center.x - half_size.x);
    const int last_column = cell_along(center.x + half_size.x);
    const int last_row = cell_along(center.y + half_size.y);
    for (int row = cell_along(center.y - half_size.y); row <= last_row; ++row) {
      const Run slots = run(row, first_column, last_column);
      for (Slot slot = slots.begin; slot < slots.end; ++slot) visit(slot);
    }
  }

 private:
  /// A border of empty cells spares neighbour look-ups their bounds checks.
  int index_of(int row, int column) const {
    return (row + 1) * static_cast<int>(row_length_) + column + 1;
  }

  float half_extent_;
  float last_cell_;
  std::ptrdiff_t row_length_;
  Slot size_ = 0;
  std::vector<Slot> first_slot_;
  std::vector<std::uint32_t> cell_of_point_, cell_of_slot_, source_;
  std::vector<float> x_, y_;
};

}  // namespace world
