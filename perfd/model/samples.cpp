#include "perfd/model/samples.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <ranges>
#include <set>

#include "perfd/support/collect.hpp"

namespace perfd {
namespace {

using OfFrames = MetricKind::OfFrames;
using OfRound = MetricKind::OfRound;
using OfLadder = MetricKind::OfLadder;

}  // namespace

Samples::Samples(const Run& run, std::span<const Case> cases, Pace pace) {
  assert(!cases.empty());
  // A ladder's rungs are read together, so either all played on one core or none did.
  const auto lacks_it = [&](const Case& rung) { return rounds_of(run, rung, pace) == 0; };
  if (pace == Pace::one_core && std::ranges::any_of(cases, lacks_it)) pace = Pace::lockstep;
  for (const Case& subject : cases) {
    const CaseRecord& record = run.cases.at(subject);
    rungs_.push_back({subject.entities.value_or(0), &record, record.nearest(pace)});
  }
}

Samples Samples::only_round(std::size_t index) const {
  Samples one = *this;
  for (Rung& rung : one.rungs_) rung.rounds = rung.rounds.subspan(index, 1);
  return one;
}

bool Samples::has(const Metric& metric) const {
  if (const auto* ladder = metric.source<OfLadder>()) return rungs_.size() >= ladder->least_rungs;
  return std::ranges::any_of(rounds(), [&](const Round& round) {
    if (const auto* frames = metric.source<OfFrames>())
      return frames->find(round, metric.series) != nullptr;
    return !metric.is_sameness() && metric.source<OfRound>()->read(round).has_value();
  });
}

std::size_t Samples::repeats(const Metric& metric) const {
  if (!metric.is_counter()) return 0;
  std::vector<double> values;
  for (const Pace pace : all_paces) {
    for (const Round& round : rungs_.front().record->at(pace))
      values.push_back(compute(metric.statistic, frames_of(round, metric)));
  }
  return all_equal(values) ? values.size() : 0;
}

double Samples::read_ladder(const Metric& metric, const RungReader& time_of) const {
  const OfLadder& ladder = *metric.source<OfLadder>();
  return ladder.read(collect(rungs_, [&](const Rung& rung) {
    return RungTime{rung.entities, time_of(Samples{{rung}}, Metric::frame_ms(ladder.statistic))};
  }));
}

double Samples::pooled(const Metric& metric) const {
  if (metric.is_per_ladder()) return read_ladder(metric, &Samples::pooled);
  if (!metric.is_of_frames()) return median(per_round(metric));
  return compute(metric.statistic, all_frames_of(rounds(), metric));
}

std::vector<double> Samples::per_round(const Metric& metric) const {
  const auto size = [](const Rung& rung) { return rung.rounds.size(); };
  std::vector<double> values;
  for (std::size_t round = 0, count = size(std::ranges::min(rungs_, {}, size)); round < count;
       ++round) {
    const auto of_frames = [&](const Samples& rung, const Metric& series) {
      return compute(series.statistic, frames_of(rung.rounds()[round], series));
    };
    if (const auto* source = metric.source<OfRound>()) {
      if (const auto value = source->read(rounds()[round])) values.push_back(*value);
    } else {
      values.push_back(metric.is_per_ladder() ? read_ladder(metric, of_frames)
                                              : of_frames(*this, metric));
    }
  }
  return values;
}

double Samples::typical(const Metric& metric) const {
  if (metric.is_rung()) return read_ladder(metric, &Samples::typical);
  const std::vector<double> values = per_round(metric);
  if (all_equal(values) || !all_positive(values)) return mean(values);
  return std::exp(mean(logarithms(values)));
}

Interval Samples::bounds(const Metric& metric, double tail, double drift) const {
  // Rungs are too far apart to average, so the doubt is taken from the time of each.
  if (metric.is_rung()) {
    const auto assuming = [&](double Interval::* end) {
      return read_ladder(metric, [&](const Samples& rung, const Metric& time) {
        return rung.bounds(time, tail, drift).*end;
      });
    };
    return {assuming(&Interval::high), assuming(&Interval::low)};
  }
  const std::vector<double> values = per_round(metric);
  if (all_equal(values) && (values.size() > 1 || metric.is_counter()))
    return {values[0], values[0]};
  if (!all_positive(values)) return Estimate::of_mean(values).bounds(tail);
  const Interval logarithmic = Estimate::of_mean(logarithms(values)).bounds(tail);
  return {std::exp(logarithmic.low) * (1 - drift), std::exp(logarithmic.high) * (1 + drift)};
}

Series frames_of(const Round& round, const Metric& metric) {
  const Series* frames = metric.source<OfFrames>()->find(round, metric.series);
  return frames != nullptr ? *frames : Series(round.frame_count());
}

Series all_frames_of(std::span<const Round> rounds, const Metric& metric) {
  Series all;
  for (const Round& round : rounds)
    std::ranges::copy(frames_of(round, metric), std::back_inserter(all));
  return all;
}

void for_each_metric(const Run& run, std::span<const Case> cases, Pace pace,
                     const MetricVisitor& visit) {
  const auto visit_whole_kinds = [&](const Case& subject, std::span<const Case> rungs,
                                     bool is_ladder) {
    const Samples samples{run, rungs, pace};
    for (const MetricKind* kind : kinds::all) {
      const Metric metric{kind};
      if (!metric.is_of_frames() && metric.is_per_ladder() == is_ladder && samples.has(metric))
        visit(metric, subject, rungs);
    }
  };
  for (const Case& subject : cases) {
    const std::vector<Round>& rounds = run.cases.at(subject).preferring(pace);
    std::set<std::string> scopes;
    for (const Round& round : rounds) {
      for (const auto& [scope, frames] : round.scopes) scopes.insert(scope);
    }
    for (const Statistic each : all_statistics) {
      for (const auto& [name, frames] : rounds.front().channels)
        visit({&kinds::channel, name, each, describe_channel(name, run.channels)}, subject,
              {&subject, 1});
      for (const std::string& scope : scopes)
        visit({&kinds::scope, scope, each}, subject, {&subject, 1});
    }
    visit_whole_kinds(subject, {&subject, 1}, false);
  }
  for (const auto& [ladder, rungs] : ladders_of(cases)) visit_whole_kinds(ladder, rungs, true);
}

std::map<Case, std::vector<Case>> ladders_of(std::span<const Case> cases) {
  std::map<Case, std::vector<Case>> ladders;
  for (const Case& subject : cases) {
    if (subject.entities) ladders[subject.ladder()].push_back(subject);
  }
  return ladders;
}

std::size_t rounds_of(const Run& run, const Case& subject, Pace pace) {
  const auto found = run.cases.find(subject);
  return found != run.cases.end() ? found->second.at(pace).size() : 0;
}

std::vector<Case> cases_of(const Run& run) {
  return collect(std::views::keys(run.cases));
}

std::vector<Case> common_cases(const Run& base, const Run& head) {
  std::vector<Case> cases = cases_of(head);
  std::erase_if(cases, [&](const Case& subject) { return !base.cases.contains(subject); });
  return cases;
}

}  // namespace perfd
