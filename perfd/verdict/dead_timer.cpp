#include "perfd/verdict/dead_timer.hpp"

#include <algorithm>

namespace perfd {

bool is_on_dead_timer(const Budget& budget, const Run& head) {
  const Metric metric =
      budget.metric.is_per_ladder() ? Metric::frame_ms(Statistic::median) : budget.metric;
  if (!metric.is_timed() || !metric.is_of_frames()) return false;
  bool is_reported = false;
  for (const auto& [subject, record] : head.cases) {
    if (!budget.covers(subject)) continue;
    for (const Pace pace : all_paces) {
      for (const Round& round : record.at(pace)) {
        const Series* frames = metric.source<MetricKind::OfFrames>()->find(round, metric.series);
        if (frames == nullptr) continue;
        if (std::ranges::any_of(*frames, [](double value) { return value != 0; })) return false;
        is_reported = true;
      }
    }
  }
  return is_reported;
}

}  // namespace perfd
