#include "perfd/model/metric_reader.hpp"

#include <random>

#include <gtest/gtest.h>

#include "perfd/formats/run_file.hpp"
#include "perfd/formats/run_view.hpp"
#include "perfd/model/samples.hpp"
#include "tests/support/runs.hpp"

namespace perfd {
namespace {

/// The pooled value, and then each round's.
using AllReadings = std::map<std::pair<Case, std::string>, std::vector<double>>;

AllReadings readings_of(const CaseSource& source) {
  AllReadings all;
  const auto keep = [&](const Reading& one) {
    std::vector<double>& values = all[{one.subject, one.metric.label()}] = {one.pooled};
    values.insert(values.end(), one.per_round.begin(), one.per_round.end());
  };
  MetricReader reader{source.header().channels, MetricReader::Detail::per_round, keep};
  source.for_each_case(std::bind_front(&MetricReader::read, &reader));
  reader.finish();
  return all;
}

/// The first has scopes that the others lack, one of which a channel stands for.
std::vector<Round> uneven_rounds(std::size_t count, std::mt19937& random) {
  std::vector<Round> rounds(count, flat_round({{"frame_ms", 0}, {"update_ms", 0}, {"calls", 0}}));
  rounds[0].scopes = {{"update", Series(10)}, {"draw/rain", Series(10)}};
  rounds.back().setup_ms = random() % 100;
  for (Round& round : rounds) {
    for (NamedSeries* all : {&round.channels, &round.scopes}) {
      for (auto& [name, frames] : *all)
        std::ranges::generate(frames, [&] { return random() % 18'000 / 1000.0; });
    }
  }
  return rounds;
}

TEST(MetricReader, AgreesWithSamplesFromMemoryAndFromText) {
  std::mt19937 random{1};
  perfd::Run run = stored_run(uneven_rounds(3, random));
  add_case(run, horde(1000), uneven_rounds(2, random), Pace::lockstep);
  add_case(run, horde(10, {64, 64}), uneven_rounds(1, random), Pace::one_core);
  add_case(run, {"pause", {64, 64}}, uneven_rounds(4, random));

  AllReadings expected;
  for_each_metric(run, cases_of(run), Pace::alone, [&](auto& metric, auto& subject, auto cases) {
    const Samples samples{run, cases, Pace::alone};
    std::vector<double>& values = expected[{subject, metric.label()}] = samples.per_round(metric);
    values.insert(values.begin(), samples.pooled(metric));
  });
  EXPECT_TRUE(readings_of(LoadedCases{run}) == expected);
  EXPECT_TRUE(readings_of(RunView{serialize_run(run), "it"}) == expected);
}

}  // namespace
}  // namespace perfd
