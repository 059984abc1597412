#include "perfd/history/points.hpp"

#include <cmath>

#include "perfd/model/metric_reader.hpp"
#include "perfd/verdict/instruments.hpp"

namespace perfd {
namespace {

const Point* find_point(const Points& points, const Metric& metric, const Case& subject) {
  const auto by_case = points.find(metric.label());
  if (by_case == points.end()) return nullptr;
  const auto point = by_case->second.find(subject);
  return point != by_case->second.end() ? &point->second : nullptr;
}

}  // namespace

Results results_in(const Line& line) {
  Results results;
  for (std::size_t place = 0; place < line.size(); ++place) {
    if (!line[place]) continue;
    results.steady.push_back(line[place]->steady);
    results.places.push_back(place);
  }
  return results;
}

void add_reading(Points& points, const Reading& reading) {
  const auto& [metric, subject, pooled, per_round] = reading;
  const double error = standard_deviation(per_round) / std::sqrt(per_round.size());
  // The cases come in order.
  std::map<Case, Point>& by_case = points[metric.label()];
  by_case.insert_or_assign(by_case.end(), subject, Point{pooled, pooled, error});
}

Points points_of(const Run& run) {
  Points points;
  MetricReader reader{run.channels, MetricReader::Detail::per_round,
                      std::bind_front(add_reading, std::ref(points))};
  LoadedCases{run}.for_each_case(std::bind_front(&MetricReader::read, &reader));
  reader.finish();
  return points;
}

Points points_of(const Run& run, const Run& anchor, const Points& of_anchor) {
  Points points = points_of(run);
  for_each_metric(
      run, cases_of(run), Pace::alone, [&](const Metric& metric, const Case& subject, auto cases) {
        const bool drifts = metric.is_timed() && !metric.is_rung();
        const Point* const pinned = find_point(of_anchor, metric, subject);
        const auto was_played = [&](const Case& one) { return anchor.cases.contains(one); };
        if (!drifts || pinned == nullptr || !std::ranges::all_of(cases, was_played)) {
          return;
        }
        const Samples before{anchor, cases, Pace::one_core};
        const Samples after{run, cases, Pace::one_core};
        if (!before.has(metric) || !after.has(metric)) return;

        const Instruments instruments = Instruments::of_turns(anchor, run, metric, cases);
        const Difference& difference = instruments.best();
        const double scale =
            difference.base() > 0 && pinned->steady > 0 ? pinned->steady / difference.base() : 1;
        Point& point = points[metric.label()][subject];
        point.steady = pinned->steady + scale * difference.amount();
        point.error = scale * difference.round_error() / std::sqrt(difference.rounds());
        // On all cores, since it is shown beside the raw value.
        point.anchor = Samples{anchor, cases, Pace::lockstep}.typical(metric);
      });
  return points;
}

bool differ_clearly(const Point& before, const Point& after) {
  // Each error comes from a handful of rounds, and a commit has hundreds of series.
  constexpr double errors = 3.5;
  return std::abs(after.steady - before.steady) > errors * std::hypot(before.error, after.error);
}

}  // namespace perfd
