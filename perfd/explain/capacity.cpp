#include "perfd/explain/capacity.hpp"

#include <algorithm>
#include <cmath>

#include "perfd/explain/hitches.hpp"
#include "perfd/model/samples.hpp"
#include "perfd/verdict/difference.hpp"

namespace perfd {
namespace {

double recurring_p95(const Run& run, const Case& rung, Pace pace) {
  const Metric metric = Metric::frame_ms(Statistic::p95);
  const Samples samples{run, rung, pace};
  const std::optional<Series> medians = median_frames(samples.rounds(), metric);
  return medians ? compute(metric.statistic, *medians) : samples.pooled(metric);
}

/// The head's p95 as a multiple of the base's on one core, unless all cores know better.
std::optional<double> growth_on_one_core(const Run& base, const Run& head, const Case& rung,
                                         std::span<const Change> changes) {
  const auto overrules = [&](const Change& change) {
    return change.subject == rung && change.overrules_one_core && change.moved &&
           change.metric.series == "frame_ms";
  };
  if (rounds_of(base, rung, Pace::one_core) == 0 || !are_paired(base, head) ||
      std::ranges::any_of(changes, overrules))
    return std::nullopt;
  const double before = recurring_p95(base, rung, Pace::one_core);
  if (before == 0) return std::nullopt;
  return recurring_p95(head, rung, Pace::one_core) / before;
}

}  // namespace

std::optional<double> entities_at_60_fps(std::span<const RungTime> rungs) {
  if (rungs.front().frame_ms > smooth_frame_ms) return 0;
  std::size_t upper = 1;
  while (upper + 1 < rungs.size() && rungs[upper].frame_ms <= smooth_frame_ms) ++upper;
  const RungTime from = rungs[upper - 1];
  const RungTime to = rungs[upper];
  if (to.frame_ms <= from.frame_ms) return std::nullopt;
  const double share = (smooth_frame_ms - from.frame_ms) / (to.frame_ms - from.frame_ms);
  return std::floor(std::lerp(from.entities, to.entities, share) + 1e-6);
}

std::vector<Capacity> find_capacities(const Run& base, const Run& head,
                                      std::span<const Change> changes) {
  const Pace pace = pace_for_times(base, head);
  std::vector<Capacity> capacities;
  for (const auto& [ladder, rungs] : ladders_of(common_cases(base, head))) {
    const auto was_crowded = [&](const Case& rung) {
      return pace != Pace::alone && head.cases.at(rung).was_crowded();
    };
    if (rungs.size() < 2 || std::ranges::any_of(rungs, was_crowded)) continue;
    std::vector<RungTime> before, after;
    for (const Case& rung : rungs) {
      const double level = recurring_p95(base, rung, pace);
      // A round or two on all cores give a level, but their luck would drown the change.
      const std::optional<double> growth = growth_on_one_core(base, head, rung, changes);
      before.push_back({*rung.entities, level});
      after.push_back({*rung.entities, growth ? level * *growth : recurring_p95(head, rung, pace)});
    }
    capacities.push_back(
        {ladder, *rungs.back().entities, entities_at_60_fps(before), entities_at_60_fps(after)});
  }
  return capacities;
}

}  // namespace perfd
