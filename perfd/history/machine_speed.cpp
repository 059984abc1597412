#include "perfd/history/machine_speed.hpp"

#include <cmath>

namespace perfd {
namespace {

/// Any less may be the anchors' own noise.
constexpr double least_change_of_speed = 0.05;

void scale_round(Round& round, double factor, const Channels& described) {
  const auto scale = [](Series& frames, double by) {
    for (double& value : frames) value *= by;
  };
  for (auto& [scope, frames] : round.scopes) scale(frames, factor);
  for (auto& [channel, frames] : round.channels) {
    const Quantity quantity = describe_channel(channel, described);
    if (quantity.measured == Measured::time)
      scale(frames, quantity.is_duration() ? factor : 1 / factor);
  }
  for (std::optional<double>* ms :
       {&round.launch_ms, &round.setup_ms, &round.cpu_wait_ms, &round.played_ms}) {
    if (*ms) **ms *= factor;
  }
}

}  // namespace

std::map<Case, TimeScale> scales_between(const std::map<Case, Line>& frames) {
  std::map<Case, TimeScale> scales;
  bool has_changed = false;
  for (const auto& [subject, line] : frames) {
    const std::optional<Point>&before = line.front(), &after = line.back();
    if (!before || !after || before->raw <= 0 || after->raw <= 0) continue;
    const TimeScale scale{before->steady / before->raw, after->steady / after->raw};
    has_changed |= std::abs(scale.head / scale.base - 1) >= least_change_of_speed;
    scales[subject] = scale;
  }
  if (!has_changed) scales.clear();
  return scales;
}

void scale_times(Run& run, const Case& subject, double factor) {
  for (const Pace pace : all_paces) {
    for (Round& round : run.cases.at(subject).at(pace)) scale_round(round, factor, run.channels);
  }
}

}  // namespace perfd
