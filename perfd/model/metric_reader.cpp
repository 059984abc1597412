#include "perfd/model/metric_reader.hpp"

#include <algorithm>

#include "perfd/support/collect.hpp"

namespace perfd {

void MetricReader::read(const Case& subject, const CaseRecord& record, const CaseFrames& frames) {
  if (!rungs_.empty() && rungs_.back().subject.ladder() != subject.ladder()) finish();
  const std::vector<Round>& rounds = record.preferring(Pace::alone);
  for (const std::string& name : frames.channels()) {
    const Metric channel{.series = name, .quantity = describe_channel(name, described_)};
    SeriesStatistics statistics = statistics_of(channel, frames, rounds.size());
    visit_series(channel, subject, statistics);
    if (subject.entities && name == "frame_ms") rungs_.push_back({subject, std::move(statistics)});
  }
  for (const std::string& name : frames.scopes()) {
    const Metric scope{&kinds::scope, name};
    visit_series(scope, subject, statistics_of(scope, frames, rounds.size()));
  }
  for (const MetricKind* kind : kinds::all) {
    if (std::holds_alternative<MetricKind::OfRound>(kind->source))
      read_rounds({kind}, subject, rounds);
  }
}

void MetricReader::finish() {
  for (const MetricKind* kind : kinds::all) {
    const auto* ladder = std::get_if<MetricKind::OfLadder>(&kind->source);
    if (ladder != nullptr && rungs_.size() >= ladder->least_rungs) read_ladder({kind});
  }
  rungs_.clear();
}

MetricReader::SeriesStatistics MetricReader::statistics_of(const Metric& metric,
                                                           const CaseFrames& frames,
                                                           std::size_t rounds) const {
  const Stream all = frames.read(metric, 0, rounds);
  if (detail_ == Detail::pooled) return {Statistics{all}};
  if (rounds == 1) {
    const Statistics only{all};
    return {only, {only}};
  }
  std::vector<Statistics> per_round;
  per_round.reserve(rounds);
  if (!all.may_copy) {
    for (std::size_t round = 0; round < rounds; ++round)
      per_round.emplace_back(frames.read(metric, round, 1));
    return {Statistics{all}, std::move(per_round)};
  }
  Series values = all.copy();
  const double* first = values.data();
  for (std::size_t round = 0; round < rounds; first += frames.frame_count(round++))
    per_round.emplace_back(Series(first, first + frames.frame_count(round)));
  return {Statistics{std::move(values)}, std::move(per_round)};
}

void MetricReader::visit_series(Metric metric, const Case& subject,
                                const SeriesStatistics& series) const {
  for (const Statistic statistic : all_statistics) {
    metric.statistic = statistic;
    visit_({metric, subject, series.pooled[statistic],
            collect(series.per_round, [&](const Statistics& one) { return one[statistic]; })});
  }
}

void MetricReader::read_rounds(const Metric& metric, const Case& subject,
                               std::span<const Round> rounds) const {
  std::vector<double> values;
  for (const Round& round : rounds) {
    if (const auto value = metric.source<MetricKind::OfRound>()->read(round))
      values.push_back(*value);
  }
  if (!values.empty()) visit_({metric, subject, median(values), values});
}

void MetricReader::read_ladder(const Metric& metric) const {
  const auto& ladder = *metric.source<MetricKind::OfLadder>();
  const auto read_with = [&](auto pick) {
    return ladder.read(collect(rungs_, [&](const Rung& rung) {
      return RungTime{*rung.subject.entities, pick(rung.frame_ms)[ladder.statistic]};
    }));
  };
  const auto rounds_in = [](const Rung& rung) { return rung.frame_ms.per_round.size(); };
  std::vector<double> values(rounds_in(*std::ranges::min_element(rungs_, {}, rounds_in)));
  for (std::size_t round = 0; round < values.size(); ++round)
    values[round] = read_with([&](const SeriesStatistics& one) { return one.per_round[round]; });
  visit_({metric, rungs_.front().subject.ladder(),
          read_with([](const SeriesStatistics& one) { return one.pooled; }), values});
}

}  // namespace perfd
