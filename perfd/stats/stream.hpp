// Exact statistics of more numbers than it is wise to hold.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "perfd/stats/statistics.hpp"

namespace perfd {

using BlockVisitor = std::function<void(std::span<const double> block)>;

/// At least one number, kept in some other form. They can be read as often as need be.
struct Stream {
  std::size_t size = 0;
  /// Whether there is room for a copy of them all, which saves reading them again.
  bool may_copy = true;
  std::function<void(const BlockVisitor&)> read;

  std::vector<double> copy() const;
};

/// Each statistic, to the bit as `compute` gives it.
class Statistics {
 public:
  explicit Statistics(const Stream& numbers);
  explicit Statistics(std::vector<double> values);

  double operator[](Statistic which) const { return values_[static_cast<std::size_t>(which)]; }

 private:
  /// `survey` finds the values at some ranks, and returns the mean.
  void fill(std::size_t size, auto survey);

  std::array<double, all_statistics.size()> values_{};
};

/// Quicker than `Statistics`, where it is all that is wanted.
double median_of(const Stream& numbers);

/// The mean of the highest hundredth, rounded up to a whole number of values.
double mean_of_top_percent(const Stream& numbers);

}  // namespace perfd
