#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace perfd {

/// Where a series moved from one level to another, and stayed.
struct ChangePoint {
  /// Of the first value at the new level.
  std::size_t index = 0;
  /// The median of the values since the change before, and of those until the next.
  double before = 0, after = 0;
};

/// The smallest step worth reporting, as a fraction of the level, unless the caller knows better.
constexpr double usual_least_change = 0.02;

/// `values` are results, oldest first, with no gaps. Takes linear time. docs/method.md has the
/// method.
std::vector<ChangePoint> find_change_points(std::span<const double> values,
                                            double least_change = usual_least_change);

}  // namespace perfd
