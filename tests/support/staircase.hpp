#pragma once

#include <cmath>
#include <random>
#include <utility>
#include <vector>

namespace perfd {

/// Each pair is a level and how many results it lasts.
inline std::vector<double> staircase(const std::vector<std::pair<double, int>>& levels,
                                     double noise = 0, unsigned seed = 1) {
  std::mt19937 random{seed};
  std::student_t_distribution heavy_tails{4.0};
  std::vector<double> values;
  for (const auto& [level, length] : levels) {
    for (int count = 0; count < length; ++count)
      values.push_back(level * std::exp(noise * heavy_tails(random)));
  }
  return values;
}

}  // namespace perfd
