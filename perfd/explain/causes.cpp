#include "perfd/explain/causes.hpp"

#include <algorithm>
#include <cmath>
#include <set>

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
  if (metric.kind == Metric::Kind::scope) return is_within(scope, metric.series);
  if (metric.series == "frame_ms") return true;
  return std::ranges::none_of(phases, [&](std::string_view phase) {
    return is_within(scope, phase) && metric.series != std::string{phase} + "_ms";
  });
}

/// What each round says of a scope's self time.
class ScopeSample {
 public:
  explicit ScopeSample(std::span<const Round> rounds) {
    for (const Round& round : rounds) {
      rounds_.push_back(self_times(round));
      frame_counts_.push_back(round.frame_count());
    }
  }

  std::size_t size() const { return rounds_.size(); }
  void add_scopes_to(std::set<std::string>& scopes) const {
    for (const NamedSeries& round : rounds_) {
      for (const auto& [scope, frames] : round) scopes.insert(scope);
    }
  }
  Series frames(std::size_t round, const std::string& scope) const {
    const auto found = rounds_[round].find(scope);
    return found != rounds_[round].end() ? found->second : Series(frame_counts_[round]);
  }
  std::vector<double> per_round(const std::string& scope, Statistic statistic) const {
    std::vector<double> values(size());
    for (std::size_t round = 0; round < size(); ++round) {
      values[round] = compute(statistic, frames(round, scope));
    }
    return values;
  }

 private:
  std::vector<NamedSeries> rounds_;
  std::vector<std::size_t> frame_counts_;
};

Estimate paired_shift(const ScopeSample& base, const ScopeSample& head, const std::string& scope,
                      Statistic statistic) {
  std::vector<double> shifts(std::min(base.size(), head.size()));
  for (std::size_t round = 0; round < shifts.size(); ++round) {
    Series before = base.frames(round, scope);
    Series after = head.frames(round, scope);
    if (statistic == Statistic::median && before.size() == after.size()) {
      std::ranges::transform(after, before, after.begin(), std::minus{});
      shifts[round] = median(std::move(after));
    } else {
      shifts[round] = compute(statistic, std::move(after)) - compute(statistic, std::move(before));
    }
  }
  return Estimate::of_mean(shifts);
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

  const Pace pace = pace_for_ratios(base, head);
  const ScopeSample before{base.cases.at(change.subject).preferring(pace)};
  const ScopeSample after{head.cases.at(change.subject).preferring(pace)};
  std::set<std::string> scopes;
  before.add_scopes_to(scopes);
  after.add_scopes_to(scopes);

  std::vector<Cause> causes;
  for (const std::string& scope : scopes) {
    if (!can_explain(scope, metric)) continue;
    const Estimate shift = are_paired(base, head)
                               ? paired_shift(before, after, scope, metric.statistic)
                               : Estimate::of_shift(before.per_round(scope, metric.statistic),
                                                    after.per_round(scope, metric.statistic));
    // The largest scope has the most noise, and must not be blamed for that.
    const auto [low, high] = shift.bounds(cause_tail);
    if (shift.center / change.delta >= least_share && (low > 0 || high < 0)) {
      causes.push_back({scope, shift.center});
    }
  }
  std::ranges::sort(causes, std::greater{},
                    [](const Cause& cause) { return std::abs(cause.delta_ms); });
  return causes;
}

}  // namespace perfd
