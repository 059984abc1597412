#include "perfd/explain/capacity.hpp"

#include <algorithm>
#include <cmath>

#include "perfd/explain/hitches.hpp"
#include "perfd/model/samples.hpp"
#include "perfd/verdict/instruments.hpp"

namespace perfd {
namespace {

double recurring_p95(const Run& run, const Case& rung, Pace pace) {
  const Metric metric = Metric::frame_ms(Statistic::p95);
  const Samples samples{run, rung, pace};
  const std::optional<Series> medians = median_frames(samples.rounds(), metric);
  return medians ? compute(metric.statistic, *medians) : samples.pooled(metric);
}

/// A round or two on all cores give a level, but their luck would drown the change.
double heads_p95(const Run& base, const Run& head, const Case& rung, Pace pace) {
  const Instruments instruments{base, head, Metric::frame_ms(Statistic::p95), {&rung, 1}};
  const double before = recurring_p95(base, rung, Pace::one_core);
  if (instruments.best().pace() != Pace::one_core || before == 0)
    return recurring_p95(head, rung, pace);
  return recurring_p95(base, rung, pace) * recurring_p95(head, rung, Pace::one_core) / before;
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

std::vector<Capacity> find_capacities(const Run& base, const Run& head) {
  const Pace pace = pace_for_times(base, head);
  std::vector<Capacity> capacities;
  for (const auto& [ladder, rungs] : ladders_of(common_cases(base, head))) {
    const auto was_crowded = [&](const Case& rung) { return head.cases.at(rung).was_crowded(); };
    if (rungs.size() < 2 || std::ranges::any_of(rungs, was_crowded)) continue;
    std::vector<RungTime> before, after;
    for (const Case& rung : rungs) {
      before.push_back({*rung.entities, recurring_p95(base, rung, pace)});
      after.push_back({*rung.entities, heads_p95(base, head, rung, pace)});
    }
    capacities.push_back(
        {ladder, *rungs.back().entities, entities_at_60_fps(before), entities_at_60_fps(after)});
  }
  return capacities;
}

}  // namespace perfd
