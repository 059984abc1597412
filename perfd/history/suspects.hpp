// Where a history suggests that a budget broke. A suspicion costs a comparison, never an alert.
#pragma once

#include <cstddef>
#include <vector>

#include "perfd/history/points.hpp"
#include "perfd/model/config.hpp"

namespace perfd {

/// Two results of a line, by index, between which it got worse.
struct Suspicion {
  std::size_t good = 0, bad = 0;

  bool operator==(const Suspicion&) const = default;
};

/// Like `Budget::covers`, for the subject of a line, which for a ladder has no rung.
bool covers_line(const Budget& budget, const Case& subject);

/// Whether the gate would fail the step, by the steady values or, under a limit, the raw ones.
bool breaks(const Budget& budget, const Point& before, const Point& after);

/// Jumps between neighbouring results, which show at once, and then change points, which see
/// smaller steps a few results later.
std::vector<Suspicion> find_suspicions(const Line& line, const Budget& budget);

}  // namespace perfd
