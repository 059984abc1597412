#pragma once

#include <span>
#include <vector>

#include "perfd/model/comparison.hpp"

namespace perfd {

/// The reasons to distrust a comparison, one of each kind. `judged` are its budgets' changes.
std::vector<Doubt> find_doubts(const Run& base, const Run& head, std::span<const Budget> budgets,
                               std::span<const Change> judged);

/// Of one run on its own.
inline std::vector<Doubt> find_doubts(const Run& run) {
  return find_doubts(run, run, {}, {});
}

/// Whether the builds play other frames in each round of the change's cases, which no number of
/// rounds makes up for.
bool plays_differently_each_time(const Run& base, const Run& head, const Change& change);

}  // namespace perfd
