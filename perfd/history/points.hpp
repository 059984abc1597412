// What a run adds to the history.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "perfd/model/run.hpp"

namespace perfd {

struct Reading;

/// One metric of one case, in one run.
struct Point {
  /// As the build played alone, with whatever the machine was doing that day.
  double raw = 0;
  /// The anchor's steady value times this build's ratio to it. With no anchor, it is `raw`.
  double steady = 0;
  /// The standard error of `steady`.
  double error = 0;
  /// The anchor's own time, in the same lockstep rounds.
  std::optional<double> anchor;
};

/// By `Metric::label`, and then by case or ladder.
using Points = std::map<std::string, std::map<Case, Point>>;

/// A series over commits, oldest first, with a gap wherever there is no result.
using Line = std::vector<std::optional<Point>>;

/// A line without its gaps.
struct Results {
  std::vector<double> steady;
  /// Where in the line each is.
  std::vector<std::size_t> places;
};
Results results_in(const Line& line);

Points points_of(const Run& run);
/// The same, a metric at a time. The reading must have the value of each round.
void add_reading(Points& points, const Reading& reading);

/// For a run that took turns with `anchor`. `of_anchor` are that commit's own points in the
/// history, so that a series carries on at the same scale when its anchor moves.
Points points_of(const Run& run, const Run& anchor, const Points& of_anchor);

/// Whether two points differ by more than their rounds' noise explains.
bool differ_clearly(const Point& before, const Point& after);

}  // namespace perfd
