#include "perfd/model/metrics/kinds.hpp"

namespace perfd::kinds {
namespace {

double cost_of_an_entity_us(std::span<const RungTime> rungs) {
  std::vector<double> entities, times_ms;
  for (const RungTime& rung : rungs) {
    entities.push_back(rung.entities);
    times_ms.push_back(rung.frame_ms);
  }
  return slope(entities, times_ms) * 1000;
}

double highest_smooth_rung(std::span<const RungTime> rungs) {
  const auto miss =
      std::ranges::find_if(rungs, [](auto& rung) { return rung.frame_ms > smooth_frame_ms; });
  return miss == rungs.begin() ? 0 : miss[-1].entities;
}

}  // namespace

const MetricKind marginal_us{
    "marginal_us", Quantity::in("us"),
    MetricKind::OfLadder{
        .statistic = Statistic::median, .read = cost_of_an_entity_us, .least_rungs = 2},
    "a ladder of at least two rungs"};

const MetricKind smooth_60_up_to{
    "smooth_60_up_to",
    {"entities", Better::higher, Measured::time},
    MetricKind::OfLadder{
        .statistic = Statistic::p95, .read = highest_smooth_rung, .is_rung = true}};

}  // namespace perfd::kinds
