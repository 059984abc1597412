#include "perfd/model/samples.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace perfd {
namespace {

using Kind = Metric::Kind;

Metric frame_time(Statistic statistic) {
  return Metric::of_channel("frame_ms", statistic);
}

const std::optional<double>& once_per_round(const Round& round, const Metric& metric) {
  return metric.kind == Kind::setup_ms ? round.setup_ms : round.peak_rss_kb;
}

/// The channels `update_ms`, `draw_ms` and `present_ms` stand for the scopes of those phases.
const Series* find_scope(const Round& round, const std::string& name) {
  if (const auto scope = round.scopes.find(name); scope != round.scopes.end())
    return &scope->second;
  if (std::ranges::find(phases, name) == phases.end()) return nullptr;
  const auto channel = round.channels.find(name + "_ms");
  return channel != round.channels.end() ? &channel->second : nullptr;
}

}  // namespace

Samples::Samples(const Run& run, std::span<const Case> cases, Pace pace) {
  assert(!cases.empty());
  for (const Case& subject : cases) {
    rungs_.push_back({subject.entities.value_or(0), run.cases.at(subject).preferring(pace)});
  }
}

std::size_t Samples::round_count() const {
  const auto size = [](const Rung& rung) { return rung.rounds.size(); };
  return size(std::ranges::min(rungs_, {}, size));
}

bool Samples::has(const Metric& metric) const {
  switch (metric.kind) {
    case Kind::channel:
      return rounds().front().channels.contains(metric.series);
    case Kind::scope:
      return std::ranges::any_of(rounds(), [&](const Round& round) {
        return find_scope(round, metric.series) != nullptr;
      });
    case Kind::setup_ms:
    case Kind::peak_rss_kb:
      return std::ranges::all_of(
          rounds(), [&](const Round& round) { return once_per_round(round, metric).has_value(); });
    case Kind::marginal_us:
      return rungs_.size() > 1;
    default:
      return metric.kind == Kind::smooth_60_up_to;
  }
}

template <typename Read>
double Samples::smooth_up_to(Read p95_of) const {
  int highest = 0;
  for (const Rung& rung : rungs_) {
    if (p95_of(Samples{{rung}}, frame_time(Statistic::p95)) > smooth_frame_ms) break;
    highest = rung.entities;
  }
  return highest;
}

double Samples::pooled(const Metric& metric) const {
  std::vector<double> values;
  switch (metric.kind) {
    case Kind::channel:
    case Kind::scope:
      for (const Round& round : rounds()) {
        std::ranges::copy(frames_of(round, metric), std::back_inserter(values));
      }
      return compute(metric.statistic, std::move(values));
    case Kind::setup_ms:
    case Kind::peak_rss_kb:
      for (const Round& round : rounds()) values.push_back(once_per_round(round, metric).value());
      return median(std::move(values));
    case Kind::marginal_us: {
      std::vector<double> entities;
      for (const Rung& rung : rungs_) {
        entities.push_back(rung.entities);
        values.push_back(Samples{{rung}}.pooled(frame_time(Statistic::median)));
      }
      return slope(entities, values) * 1000;
    }
    default:
      assert(metric.kind == Kind::smooth_60_up_to);
      return smooth_up_to([](const Samples& rung, const Metric& p95) { return rung.pooled(p95); });
  }
}

std::vector<double> Samples::per_round(const Metric& metric) const {
  std::vector<double> values(round_count());
  Samples one_round = *this;
  for (std::size_t round = 0; round < values.size(); ++round) {
    for (std::size_t rung = 0; rung < rungs_.size(); ++rung) {
      one_round.rungs_[rung].rounds = rungs_[rung].rounds.subspan(round, 1);
    }
    values[round] = one_round.pooled(metric);
  }
  return values;
}

double Samples::typical(const Metric& metric) const {
  if (metric.kind == Kind::smooth_60_up_to) {
    return smooth_up_to([](const Samples& rung, const Metric& p95) { return rung.typical(p95); });
  }
  const std::vector<double> values = per_round(metric);
  if (all_equal(values) || !all_positive(values)) return mean(values);
  return std::exp(mean(logarithms(values)));
}

Interval Samples::bounds(const Metric& metric, double tail) const {
  // Rungs are too far apart to average, so the doubt is taken from the p95 of each.
  if (metric.kind == Kind::smooth_60_up_to) {
    const auto assuming = [&](double Interval::* end) {
      return smooth_up_to(
          [&](const Samples& rung, const Metric& p95) { return rung.bounds(p95, tail).*end; });
    };
    return {assuming(&Interval::high), assuming(&Interval::low)};
  }
  const std::vector<double> values = per_round(metric);
  if (repeats_exactly(values, metric)) return {values.front(), values.front()};
  if (!all_positive(values)) return Estimate::of_mean(values).bounds(tail);
  const Interval logarithmic = Estimate::of_mean(logarithms(values)).bounds(tail);
  return {std::exp(logarithmic.low), std::exp(logarithmic.high)};
}

Series frames_of(const Round& round, const Metric& metric) {
  if (metric.kind == Kind::channel) return round.channels.at(metric.series);
  const Series* scope = find_scope(round, metric.series);
  return scope != nullptr ? *scope : Series(round.frame_count());
}

bool repeats_exactly(std::span<const double> per_round, const Metric& metric) {
  return all_equal(per_round) && (per_round.size() > 1 || metric.is_counter());
}

std::map<Case, std::vector<Case>> ladders_of(std::span<const Case> cases) {
  std::map<Case, std::vector<Case>> ladders;
  for (const Case& subject : cases) {
    if (subject.entities) ladders[subject.ladder()].push_back(subject);
  }
  return ladders;
}

std::vector<Case> cases_of(const Run& run) {
  std::vector<Case> cases;
  cases.reserve(run.cases.size());
  for (const auto& [subject, record] : run.cases) cases.push_back(subject);
  return cases;
}

std::vector<Case> common_cases(const Run& base, const Run& head) {
  std::vector<Case> cases = cases_of(head);
  std::erase_if(cases, [&](const Case& subject) { return !base.cases.contains(subject); });
  return cases;
}

}  // namespace perfd
