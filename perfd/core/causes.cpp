#include "perfd/core/causes.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "perfd/core/difference.hpp"

namespace perfd {
namespace {

constexpr std::array<std::string_view, 3> phases{"update", "draw", "present"};
/// A scope that explains less of the change than this is not worth a programmer's look.
constexpr double least_share = 0.1;

bool is_within(std::string_view scope, std::string_view root) {
  return scope.starts_with(root) && (scope.size() == root.size() || scope[root.size()] == '/');
}

/// Whether time spent in `scope` can be part of `metric`.
bool can_explain(std::string_view scope, const Metric& metric) {
  if (metric.kind == Metric::Kind::scope) return is_within(scope, metric.series);
  if (metric.series == "frame_ms") return true;
  return std::ranges::none_of(phases, [&](std::string_view phase) {
    return is_within(scope, phase) && metric.series != std::string{phase} + "_ms";
  });
}

/// By scope, the statistic of its self time, as a mean over the rounds.
std::map<std::string, double> typical_self_ms(std::span<const Round> rounds, Statistic statistic) {
  std::map<std::string, double> typical;
  for (const Round& round : rounds) {
    for (auto& [scope, frames] : self_times(round)) {
      typical[scope] += compute(statistic, std::move(frames)) / static_cast<double>(rounds.size());
    }
  }
  return typical;
}

}  // namespace

NamedSeries self_times(const Round& round) {
  NamedSeries total = round.scopes;
  for (const std::string_view phase : phases) {
    const auto channel = round.channels.find(std::string{phase} + "_ms");
    if (channel != round.channels.end()) total.emplace(phase, channel->second);
  }

  NamedSeries self = total;
  for (const auto& [scope, frames] : total) {
    // A game need not report every level, so the parent is the nearest ancestor that it does.
    for (std::string parent = scope; parent.find('/') != std::string::npos;) {
      parent.erase(parent.rfind('/'));
      const auto found = self.find(parent);
      if (found == self.end()) continue;
      std::ranges::transform(found->second, frames, found->second.begin(), std::minus{});
      break;
    }
  }
  return self;
}

std::vector<Cause> find_causes(const Run& base, const Run& head, const Change& change) {
  const Metric& metric = change.metric;
  if (!metric.is_frame_time() || metric.is_per_ladder() || change.delta == 0) return {};

  const Pace pace = are_paired(base, head) ? Pace::lockstep : Pace::alone;
  std::map<std::string, double> deltas =
      typical_self_ms(head.cases.at(change.subject).preferring(pace), metric.statistic);
  for (const auto& [scope, before] :
       typical_self_ms(base.cases.at(change.subject).preferring(pace), metric.statistic)) {
    deltas[scope] -= before;
  }

  std::vector<Cause> causes;
  for (const auto& [scope, delta] : deltas) {
    if (delta / change.delta >= least_share && can_explain(scope, metric)) {
      causes.push_back({scope, delta});
    }
  }
  std::ranges::sort(causes, std::greater{},
                    [](const Cause& cause) { return std::abs(cause.delta_ms); });
  return causes;
}

}  // namespace perfd
