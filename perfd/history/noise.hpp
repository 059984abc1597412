#pragma once

#include <span>
#include <vector>

#include "perfd/history/points.hpp"

namespace perfd {

/// A point's own error comes from a handful of
/// rounds and is often too small, so the whole series sets a floor. Noise is taken to grow with
/// `frames`, the frame time of each result. No error is 0.
std::vector<Point> with_reliable_errors(std::vector<Point> points, std::span<const Point> frames);

}  // namespace perfd
