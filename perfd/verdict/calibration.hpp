// What a build compared with itself says about the machine.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "perfd/model/config.hpp"

namespace perfd {

/// How well one metric can be seen, in the case where it is noisiest.
struct Sensitivity {
  Metric metric;
  Case subject;
  /// The standard deviation of one round's ratio: 0.03 is 3%.
  double round_error = 0;
  /// For each of `calibration_rounds`, the tightest budget that so many rounds can decide.
  std::vector<double> tightest;
  std::optional<Budget> budget;
  /// What `budget` takes. Nothing if the most that a comparison may have is too few.
  std::optional<std::size_t> rounds_needed;
};

inline constexpr std::array<std::size_t, 3> calibration_rounds{8, 22, 80};

/// For each budget on a change in a time, and for the median and mean frame if they have none.
/// The runs are paired, and have at least two rounds.
std::vector<Sensitivity> calibrate(const Run& base, const Run& head,
                                   std::span<const Budget> budgets);

}  // namespace perfd
