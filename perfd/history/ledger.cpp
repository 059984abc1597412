#include "perfd/history/ledger.hpp"

#include <algorithm>
#include <cmath>

#include "perfd/stats/changepoints.hpp"
#include "perfd/support/collect.hpp"

namespace perfd {
namespace {

/// As a fraction of the frame.
constexpr double least_step = 0.002;
constexpr double least_share_of_step = 0.1;

/// Results from `first` up to, but not including, `end`.
struct Stretch {
  std::size_t first, end;
};

double shift(std::span<const double> values, Stretch before, Stretch after) {
  return median_between(values, after.first, after.end) -
         median_between(values, before.first, before.end);
}

std::vector<Cause> scopes_behind(double delta_ms, const NamedSeries& self_times, Stretch before,
                                 Stretch after) {
  std::vector<Cause> causes;
  for (const auto& [scope, values] : self_times) {
    const double own_ms = shift(values, before, after);
    if (std::abs(own_ms) > least_share_of_step * std::abs(delta_ms)) {
      causes.push_back({scope, own_ms});
    }
  }
  std::ranges::sort(causes, {}, [](const Cause& cause) { return -std::abs(cause.delta_ms); });
  return causes;
}

std::vector<Stretch> level_stretches(std::span<const Point> points,
                                     std::span<const double> values) {
  std::vector<bool> starts(points.size());
  for (const ChangePoint& change : find_change_points(values, least_step)) {
    starts[change.index] = true;
  }
  // Creep may add a little with every commit, and then no level lasts long enough to be one.
  for (std::size_t index = 1; index < points.size(); ++index) {
    if (differ_clearly(points[index - 1], points[index]) &&
        std::abs(values[index] - values[index - 1]) > least_step * values[index - 1]) {
      starts[index] = true;
    }
  }
  std::vector<Stretch> stretches;
  for (std::size_t index = 0; index < points.size(); ++index) {
    if (index == 0 || starts[index]) stretches.push_back({index, index});
    ++stretches.back().end;
  }
  return stretches;
}

}  // namespace

Ledger make_ledger(std::span<const Point> frame_ms, const NamedSeries& self_times) {
  const std::vector<double> values = collect(frame_ms, &Point::steady);
  const std::vector<Stretch> stretches = level_stretches(frame_ms, values);
  if (stretches.size() < 2) return {};

  Ledger ledger;
  for (std::size_t number = 1; number < stretches.size(); ++number) {
    const Stretch before = stretches[number - 1];
    const Stretch after = stretches[number];
    const double delta_ms = shift(values, before, after);
    ledger.entries.push_back(
        {after.first, delta_ms, scopes_behind(delta_ms, self_times, before, after)});
  }
  ledger.scopes = scopes_behind(shift(values, stretches.front(), stretches.back()), self_times,
                                stretches.front(), stretches.back());
  return ledger;
}

}  // namespace perfd
