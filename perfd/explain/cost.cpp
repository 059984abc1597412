#include "perfd/explain/cost.hpp"

#include <algorithm>
#include <cmath>

#include "perfd/model/samples.hpp"
#include "perfd/verdict/difference.hpp"

namespace perfd {
namespace {

using Values = std::vector<double>;

/// Caches alone make a large horde somewhat dearer per head.
constexpr double superlinear_factor = 2;
constexpr double growth_tail = 0.05;
constexpr double least_weighted_ms = 0.01;

/// Weighted least squares of `times` on entities and pixels. A term that never varies is left out.
Cost fit(std::span<const Case> cases, const Values& times, const Values& weights) {
  Values entities;
  Values pixels;
  for (const Case& subject : cases) {
    entities.push_back(subject.entities.value_or(0));
    pixels.push_back(static_cast<double>(subject.size.width) * subject.size.height);
  }
  const Values ones(cases.size(), 1);
  const auto dot = [&](const Values& one, const Values& other) {
    double sum = 0;
    for (std::size_t at = 0; at < cases.size(); ++at) sum += weights[at] * one[at] * other[at];
    return sum;
  };
  const auto center = [&](const Values& values) { return dot(values, ones) / dot(ones, ones); };
  const auto centered = [&](Values values) {
    const double middle = center(values);
    for (double& value : values) value -= middle;
    return values;
  };

  const Values e = centered(entities);
  const Values p = centered(pixels);
  const bool by_entities = !all_equal(entities);
  const double determinant = dot(e, e) * dot(p, p) - dot(e, p) * dot(e, p);
  // Pixels that only ever grow along with entities cannot be told apart from them.
  const bool by_pixels =
      !all_equal(pixels) && (!by_entities || determinant > 1e-9 * dot(e, e) * dot(p, p));
  double per_entity = by_entities ? dot(e, times) / dot(e, e) : 0;
  double per_pixel = by_pixels ? dot(p, times) / dot(p, p) : 0;
  if (by_entities && by_pixels) {
    per_entity = (dot(e, times) * dot(p, p) - dot(p, times) * dot(e, p)) / determinant;
    per_pixel = (dot(p, times) * dot(e, e) - dot(e, times) * dot(e, p)) / determinant;
  }

  Cost cost{center(times) - per_entity * center(entities) - per_pixel * center(pixels)};
  if (by_entities) cost.per_entity_us = per_entity * 1e3;
  if (by_pixels) cost.per_pixel_ns = per_pixel * 1e6;
  return cost;
}

/// Whether an entity surely costs much more at the top of a ladder than lower down.
bool is_superlinear(const Run& run, std::span<const Case> cases, const Metric& metric, Pace pace) {
  return std::ranges::any_of(ladders_of(cases), [&](const auto& ladder) {
    const std::vector<Case>& rungs = ladder.second;
    if (rungs.size() < 3) return false;
    const Case& low = rungs.front();
    const Case& middle = rungs[rungs.size() - 2];
    const Case& top = rungs.back();
    const auto time = [&](const Case& rung) {
      return Samples{run, rung, pace}.bounds(metric, growth_tail);
    };
    const double most_below =
        (time(middle).high - time(low).low) / (*middle.entities - *low.entities);
    const double least_above =
        (time(top).low - time(middle).high) / (*top.entities - *middle.entities);
    return most_below > 0 && least_above > superlinear_factor * most_below;
  });
}

std::optional<CostSplit> split_cost(const Run& base, const Run& head, std::span<const Case> cases,
                                    const Metric& metric) {
  const Pace pace = pace_for_ratios(base, head, metric);
  Values before;
  Values after;
  Values weights;
  for (const Case& subject : cases) {
    const Samples of_base{base, subject, pace};
    const Samples of_head{head, subject, pace};
    if (!of_base.has(metric) || !of_head.has(metric)) return std::nullopt;
    const Difference difference{of_base, of_head, metric, are_paired(base, head)};
    before.push_back(difference.base());
    after.push_back(difference.head());
    // Noise grows with time. Both fits share these, so that their difference is a fit too.
    weights.push_back(std::pow(std::max(difference.base(), least_weighted_ms), -2));
  }
  CostSplit split{cases.front().scene, metric, fit(cases, before, weights),
                  fit(cases, after, weights)};
  split.base.superlinear = is_superlinear(base, cases, metric, pace);
  split.head.superlinear = is_superlinear(head, cases, metric, pace);
  return split;
}

}  // namespace

std::vector<CostSplit> split_costs(const Run& base, const Run& head) {
  std::map<std::string, std::vector<Case>> scenes;
  for (const Case& subject : common_cases(base, head)) scenes[subject.scene].push_back(subject);
  std::vector<CostSplit> splits;
  for (const auto& [scene, cases] : scenes) {
    if (cases.size() < 2) continue;
    for (const char* channel : {"frame_ms", "update_ms"}) {
      const Metric metric{&kinds::channel, channel, Statistic::median};
      if (auto split = split_cost(base, head, cases, metric)) splits.push_back(std::move(*split));
    }
  }
  return splits;
}

}  // namespace perfd
