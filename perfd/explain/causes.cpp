#include "perfd/explain/causes.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "perfd/stats/paired_median.hpp"
#include "perfd/support/collect.hpp"
#include "perfd/verdict/difference.hpp"

namespace perfd {
namespace {

/// A scope that explains less of the change than this is not worth a programmer's look.
constexpr double least_share = 0.1;
constexpr double cause_tail = 0.025;

bool is_within(std::string_view scope, std::string_view root) {
  return scope.starts_with(root) && (scope.size() == root.size() || scope[root.size()] == '/');
}

/// Whether time spent in `scope` can be part of `metric`.
bool can_explain(std::string_view scope, const Metric& metric) {
  if (metric.is_scope()) return is_within(scope, metric.series);
  if (metric.series == "frame_ms" || metric.series == cpu_channel) return true;
  return std::ranges::none_of(phases, [&](std::string_view phase) {
    return is_within(scope, phase) && metric.series != std::string{phase} + "_ms";
  });
}

/// Each scope's self time in each round. A scope that a round lacks took no time.
class ScopeSamples {
 public:
  ScopeSamples(std::span<const Round> rounds, std::set<std::string>& scopes) : rounds_{rounds} {
    for (const Round& round : rounds) {
      for (const auto& [scope, frames] : times_.emplace_back(self_times(round)))
        scopes.insert(scope);
    }
  }

  std::vector<Series> frames(const std::string& scope) const {
    std::vector<Series> all(rounds_.size());
    for (std::size_t round = 0; round < all.size(); ++round)
      all[round] = times_[round].contains(scope) ? times_[round].at(scope)
                                                 : Series(rounds_[round].frame_count());
    return all;
  }

 private:
  std::span<const Round> rounds_;
  std::vector<NamedSeries> times_;
};

Estimate shift_of(FramesByRound before, FramesByRound after, Statistic statistic, bool paired) {
  if (paired && statistic == Statistic::median) {
    if (const auto shifts = paired_median_shifts(before, after); !shifts.empty())
      return Estimate::of_mean(shifts);
  }
  const auto per_round = [&](FramesByRound rounds) {
    return collect(rounds, std::bind_front(compute, statistic));
  };
  return paired ? Estimate::of_mean(differences(per_round(before), per_round(after)))
                : Estimate::of_shift(per_round(before), per_round(after));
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
  if (!change.metric.is_timed() || !change.metric.is_of_frames() || change.delta == 0) return {};
  // Scopes are in milliseconds, so a rate such as fps is explained by the frame's time.
  const bool is_in_ms = change.metric.is_in_ms();
  const Metric metric = is_in_ms ? change.metric : Metric::frame_ms(Statistic::mean);
  const double delta_ms =
      is_in_ms ? change.delta : Difference{base, head, metric, change.cases, change.pace}.amount();
  if (delta_ms == 0) return {};

  const Pace pace = change.pace;
  std::set<std::string> scopes;
  const ScopeSamples before{base.cases.at(change.subject).preferring(pace), scopes};
  const ScopeSamples after{head.cases.at(change.subject).preferring(pace), scopes};

  std::vector<Cause> causes;
  for (const std::string& scope : scopes) {
    if (!can_explain(scope, metric)) continue;
    const Estimate shift = shift_of(before.frames(scope), after.frames(scope), metric.statistic,
                                    are_paired(base, head));
    // The largest scope has the most noise, and must not be blamed for that.
    const auto [low, high] = shift.bounds(cause_tail);
    if (shift.center / delta_ms >= least_share && (low > 0 || high < 0)) {
      causes.push_back({scope, shift.center});
    }
  }
  std::ranges::sort(causes, std::greater{},
                    [](const Cause& cause) { return std::abs(cause.delta_ms); });
  return causes;
}

}  // namespace perfd
