#include "perfd/stats/transitions.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <limits>
#include <optional>
#include <utility>

namespace perfd {
namespace {

// A misfit is a sum of squared residuals, each in standard errors. These are differences of two.
/// A step could as well be at any place that fits within this of the best.
constexpr double place_margin = 8;
/// A slope can always imitate a step, so it must do better by this.
constexpr double slope_margin = 5;
/// In standard errors. A smaller step is pinned to one place only by luck.
constexpr double least_pinned_rise = 3.5;

constexpr double no_fit = std::numeric_limits<double>::infinity();

double weight_of(const Observation& observation) {
  return 1 / (observation.error * observation.error);
}

/// The flat levels that fit best, if each costs `penalty`. A slope comes out as a staircase.
std::vector<Transition> best_staircase(std::span<const Observation> series, double penalty) {
  /// For the first N observations: the least cost, and where the last level then starts.
  std::vector<std::pair<double, std::size_t>> best{{0, 0}};
  for (std::size_t end = 1; end <= series.size(); ++end) {
    std::pair leader{no_fit, end};
    double weights = 0, level = 0, misfit = 0;
    for (std::size_t start = end; start-- > 0 && misfit < leader.first;) {
      const double weight = weight_of(series[start]);
      const double miss = series[start].value - level;
      weights += weight;
      level += miss * (weight / weights);
      misfit += weight * miss * (series[start].value - level);
      leader = std::min(leader, {best[start].first + penalty + misfit, start});
    }
    best.push_back(leader);
  }
  std::vector<Transition> steps;
  for (std::size_t start = best.back().second; start > 0; start = best[start].second)
    steps.push_back({start - 1, start});
  std::ranges::reverse(steps);
  return steps;
}

struct TransitionFit {
  Transition shape;
  double misfit = no_fit, rise = 0;
};

/// The observations from `first` to `last`, to be fitted with one transition and a level on each
/// side.
struct Window {
  std::span<const Observation> series;
  std::size_t first, last;

  /// How much of the change has happened by an observation, from 0 to 1.
  double progress(Transition shape, std::size_t index) const {
    if (index <= shape.from) return 0;
    if (index >= shape.to) return 1;
    const double start = series[shape.from].position;
    const double width = series[shape.to].position - start;
    return width > 0 ? (series[index].position - start) / width : 0;
  }

  /// By weighted least squares. A shape that begins at `last` is flat.
  TransitionFit fit(Transition shape) const {
    double weights = 0, x_sum = 0, y_sum = 0, xx = 0, xy = 0, yy = 0;
    for (std::size_t index = first; index <= last; ++index) {
      const double weight = weight_of(series[index]);
      const double x = progress(shape, index);
      const double y = series[index].value - series[first].value;
      weights += weight;
      x_sum += weight * x;
      y_sum += weight * y;
      xx += weight * x * x;
      xy += weight * x * y;
      yy += weight * y * y;
    }
    xx -= x_sum * x_sum / weights;
    xy -= x_sum * y_sum / weights;
    yy -= y_sum * y_sum / weights;
    const double rise = xx > 0 ? xy / xx : 0;
    return {shape, yy - rise * xy, rise};
  }

  double flat_misfit() const { return fit({last, last + 1}).misfit; }

  /// How far to shift a shape's two ends.
  using Move = std::pair<std::ptrdiff_t, std::ptrdiff_t>;

  /// No fit if that leaves the window.
  TransitionFit fit_moved(Transition shape, Move move) const {
    const std::ptrdiff_t from = static_cast<std::ptrdiff_t>(shape.from) + move.first;
    const std::ptrdiff_t to = static_cast<std::ptrdiff_t>(shape.to) + move.second;
    if (std::cmp_less(from, first) || from >= to || std::cmp_greater(to, last)) return {};
    return fit({static_cast<std::size_t>(from), static_cast<std::size_t>(to)});
  }

  /// Makes the moves that improve the fit, in ever shorter strides.
  TransitionFit descend(Transition start, std::initializer_list<Move> moves) const {
    TransitionFit best = fit(start);
    for (auto stride = static_cast<std::ptrdiff_t>(last - first); stride > 0;) {
      const double before = best.misfit;
      for (const auto& [from, to] : moves) {
        for (const std::ptrdiff_t length : {stride, -stride}) {
          const TransitionFit moved = fit_moved(best.shape, {from * length, to * length});
          if (moved.misfit < best.misfit) best = moved;
        }
      }
      if (best.misfit == before) stride /= 2;
    }
    return best;
  }

  TransitionFit best_slope(Transition near) const {
    return descend(near, {{1, 0}, {0, 1}, {-1, 1}});
  }

  TransitionFit best_step(Transition near) const {
    const std::size_t middle = (near.from + near.to) / 2;
    return descend({middle, middle + 1}, {{1, 1}});
  }

  /// Covers each place around `step` at which a step would have a misfit under `limit`.
  Transition places_within(Transition step, double limit) const {
    for (const std::ptrdiff_t direction : {-1, 1}) {
      Transition place = direction < 0 ? step : Transition{step.to - 1, step.to};
      for (;;) {
        const TransitionFit next = fit_moved(place, {direction, direction});
        // Noise can make a ridge with a good place behind it.
        if (next.misfit > limit + 2 * place_margin) break;
        place = next.shape;
        if (next.misfit < limit)
          step = {std::min(step.from, place.from), std::max(step.to, place.to)};
      }
    }
    return step;
  }
};

/// All that lies between the neighbours of the transitions from `first` to `last`.
Window window_around(std::span<const Observation> series, std::span<const Transition> transitions,
                     std::size_t first, std::size_t last) {
  return {series, first > 0 ? transitions[first - 1].to : 0,
          last + 1 < transitions.size() ? transitions[last + 1].from : series.size() - 1};
}

/// The one slope that can stand for two neighbouring transitions, if there is one.
std::optional<Transition> as_one_slope(const Window& window, Transition earlier, Transition later,
                                       double penalty) {
  const std::span<const Observation> series = window.series;
  const TransitionFit one = Window{series, window.first, later.from}.fit(earlier);
  const TransitionFit other = Window{series, earlier.to, window.last}.fit(later);
  if (one.rise * other.rise <= 0) return std::nullopt;
  // Both have counted the level between them.
  const double apart =
      one.misfit + other.misfit - Window{series, earlier.to, later.from}.flat_misfit();
  const auto [shape, misfit, rise] = window.best_slope({earlier.from, later.to});
  if (misfit > apart + penalty) return std::nullopt;

  // If neighbouring observations can be told apart, each keeps its own step.
  const double share = rise / static_cast<double>(shape.to - shape.from);
  const double error = std::hypot(series[shape.from].error, series[shape.to].error);
  if (shape.to - shape.from > 1 && share * share > penalty * error * error) return std::nullopt;
  return shape;
}

/// Pair by pair, so that a long slope is not fitted again for each of its stairs.
void join_stairs(std::span<const Observation> series, std::vector<Transition>& transitions,
                 double penalty) {
  for (std::size_t count = 0; count != transitions.size();) {
    count = transitions.size();
    for (std::size_t number = 0; number + 1 < transitions.size(); ++number) {
      const auto slope = as_one_slope(window_around(series, transitions, number, number + 1),
                                      transitions[number], transitions[number + 1], penalty);
      if (!slope) continue;
      transitions[number] = *slope;
      transitions.erase(transitions.begin() + static_cast<std::ptrdiff_t>(number) + 1);
    }
  }
}

/// Widens a transition to all the observations among which it may have happened.
Transition locate(const Window& window, Transition near) {
  const TransitionFit step = window.best_step(near);
  const TransitionFit slope = window.best_slope(near);
  const bool gradual = slope.misfit + slope_margin < step.misfit;
  const double best_misfit = std::min(step.misfit, slope.misfit + slope_margin);
  Transition places = window.places_within(step.shape, best_misfit + place_margin);
  if (!gradual && places.to - places.from == 1) {
    if (std::abs(step.rise) > least_pinned_rise * window.series[places.to].error) return places;
    places = {std::max(places.from, window.first + 1) - 1, std::min(places.to + 1, window.last)};
  }
  if (step.misfit <= slope.misfit) return places;
  return {std::min(places.from, slope.shape.from), std::max(places.to, slope.shape.to), gradual};
}

}  // namespace

std::vector<Transition> find_transitions(std::span<const Observation> series, double least_errors) {
  const double penalty = least_errors * least_errors;
  std::vector<Transition> transitions = best_staircase(series, penalty);
  join_stairs(series, transitions, penalty);
  for (std::size_t number = 0; number < transitions.size(); ++number) {
    transitions[number] =
        locate(window_around(series, transitions, number, number), transitions[number]);
  }
  return transitions;
}

}  // namespace perfd
