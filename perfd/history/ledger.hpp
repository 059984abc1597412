#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "perfd/history/points.hpp"
#include "perfd/model/comparison.hpp"

namespace perfd {

/// What one commit added to the frame, or took from it.
struct LedgerEntry {
  /// Of the first result that has it.
  std::size_t index = 0;
  double delta_ms = 0;
  /// Largest first.
  std::vector<Cause> scopes;
};

struct Ledger {
  /// Oldest first.
  std::vector<LedgerEntry> entries;
  /// From the first level to the last, largest first.
  std::vector<Cause> scopes;
};

/// Finds every step in a case's mean frame time, however far inside the budget. `self_times` has
/// one value of each scope for each of `frame_ms`.
Ledger make_ledger(std::span<const Point> frame_ms, const NamedSeries& self_times);

}  // namespace perfd
