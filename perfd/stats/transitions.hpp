// Every change in a series whose errors are known, however brief or gradual. A change point, by
// contrast, must last, and is always at one place.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace perfd {

struct Observation {
  /// Never decreases. A gradual change is taken to be even along it.
  double position = 0;
  double value = 0;
  /// The standard error, above 0.
  double error = 0;
};

/// A move from one level to another, somewhere between two observations. They are neighbours only
/// if the noise leaves no doubt of the place.
struct Transition {
  /// The last observation that is surely at the old level, and the first at the new.
  std::size_t from = 0, to = 0;
  /// A slope fits clearly better than any one step.
  bool gradual = false;
};

/// Oldest first, and never overlapping. A change must be `least_errors` standard errors in size.
/// Takes quadratic time.
std::vector<Transition> find_transitions(std::span<const Observation> series, double least_errors);

}  // namespace perfd
