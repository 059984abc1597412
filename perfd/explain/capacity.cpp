#include "perfd/explain/capacity.hpp"

#include <cmath>

#include "perfd/explain/hitches.hpp"
#include "perfd/model/samples.hpp"
#include "perfd/support/collect.hpp"
#include "perfd/verdict/difference.hpp"

namespace perfd {
namespace {

std::vector<RungTime> rung_times(const Run& run, std::span<const Case> rungs, Pace pace) {
  const Metric metric = Metric::frame_ms(Statistic::p95);
  return collect(rungs, [&](const Case& rung) {
    const Samples samples{run, rung, pace};
    const std::optional<Series> medians = median_frames(samples.rounds(), metric);
    return RungTime{*rung.entities,
                    medians ? compute(metric.statistic, *medians) : samples.pooled(metric)};
  });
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
    if (rungs.size() < 2) continue;
    capacities.push_back({ladder, *rungs.back().entities,
                          entities_at_60_fps(rung_times(base, rungs, pace)),
                          entities_at_60_fps(rung_times(head, rungs, pace))});
  }
  return capacities;
}

}  // namespace perfd
