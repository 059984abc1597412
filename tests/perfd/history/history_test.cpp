#include <random>

#include <gmock/gmock.h>

#include "perfd/history/ledger.hpp"
#include "perfd/history/suspects.hpp"
#include "perfd/stats/changepoints.hpp"
#include "tests/support/runs.hpp"

namespace perfd {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// Each pair is a level and how many results it lasts.
std::vector<double> staircase(const std::vector<std::pair<double, int>>& levels, double noise = 0,
                              unsigned seed = 1) {
  std::mt19937 random{seed};
  std::student_t_distribution heavy_tails{4.0};
  std::vector<double> values;
  for (const auto& [level, length] : levels) {
    for (int count = 0; count < length; ++count)
      values.push_back(level * std::exp(noise * heavy_tails(random)));
  }
  return values;
}

std::vector<std::size_t> steps_in(const std::vector<double>& values) {
  std::vector<std::size_t> steps;
  for (const ChangePoint& change : find_change_points(values)) steps.push_back(change.index);
  return steps;
}

Line line_of(const std::vector<double>& values, double error = 0) {
  Line line;
  for (const double value : values) line.emplace_back(Point{value, value, error});
  return line;
}

TEST(ChangePoints, OutliersAreNotSteps) {
  std::vector<double> values = staircase({{10, 100}}, 0.01);
  values[0] = values[40] = values[41] = values[42] = values[70] = values[99] = 500;
  EXPECT_THAT(steps_in(values), IsEmpty());
}

TEST(ChangePoints, ALargeStepHidesNoLaterSmallOne) {
  EXPECT_THAT(steps_in(staircase({{10, 40}, {900, 40}, {945, 40}}, 0.005)), ElementsAre(40, 80));
}

TEST(ChangePoints, ExactCountersStepFromAndToZero) {
  EXPECT_THAT(steps_in(staircase({{0, 20}, {3, 20}, {0, 20}})), ElementsAre(20, 40));
  EXPECT_THAT(steps_in(staircase({{7, 50}})), IsEmpty());
  EXPECT_THAT(steps_in({}), IsEmpty());
}

TEST(ChangePoints, SeededSeriesGiveTheirStepsAndFewOthersInAnyUnit) {
  int found = 0;
  int false_alarms = 0;
  for (unsigned seed = 0; seed < 200; ++seed) {
    const int at = 15 + static_cast<int>(seed % 90);
    const auto steps = steps_in(staircase({{1, at}, {1.06, 120 - at}}, 0.01, seed));
    found += static_cast<int>(steps.size() == 1 && std::abs(static_cast<int>(steps[0]) - at) <= 2);
    false_alarms += static_cast<int>(!steps_in(staircase({{1e6, 120}}, 0.01, seed)).empty());
  }
  EXPECT_GE(found, 194);
  EXPECT_LE(false_alarms, 2);
}

TEST(Suspicions, AJumpShowsAtOnceAcrossAGap) {
  Line line = line_of({10, 10, 11});
  line.insert(line.begin() + 2, 50, std::nullopt);
  const Budget budget = budgets("metric = 'frame_ms.median'\nmax_increase = '3%'")[0];
  EXPECT_THAT(find_suspicions(line, budget), ElementsAre(Suspicion{1, 52}));
  EXPECT_THAT(find_suspicions(line_of({10, 10.2, 9}), budget), IsEmpty());
}

TEST(Suspicions, AStepWithinTheNoiseOfTwoResultsShowsOnceItLasts) {
  const Budget budget = budgets("metric = 'frame_ms.median'\nmax_increase = '3%'")[0];
  EXPECT_THAT(find_suspicions(line_of(staircase({{10, 20}, {10.5, 1}}), 0.2), budget), IsEmpty());
  EXPECT_THAT(find_suspicions(line_of(staircase({{10, 20}, {10.5, 8}}), 0.2), budget),
              ElementsAre(Suspicion{17, 22}));
}

TEST(Suspicions, ALimitBreaksWhereItIsCrossedAndWhereItGetsWorse) {
  const Budget budget = budgets("metric = 'draw_calls.max'\nmax = 24")[0];
  EXPECT_THAT(find_suspicions(line_of({9, 24, 25, 25, 90, 80}), budget),
              ElementsAre(Suspicion{1, 2}, Suspicion{3, 4}));
}

TEST(Points, ARatioCarriesTheAnchorsScaleAcrossASlowDay) {
  const Points of_anchor = points_of(stored_run(rounds_at({10, 10})));
  const Point point =
      points_of(paired_run(rounds_at({22, 33})), paired_run(rounds_at({20, 30})), of_anchor)
          .at("frame_ms.median")
          .at(horde());
  EXPECT_NEAR(point.steady, 11, 1e-9);
  EXPECT_NEAR(point.error, 0, 1e-9);
  EXPECT_NEAR(point.anchor.value(), std::sqrt(20 * 30), 1e-9);
  EXPECT_EQ(point.raw, 27.5);
}

TEST(Ledger, StepsUnderTheNoiseOfOneResultAreBookedToTheirScopes) {
  const Series ai = staircase({{2, 30}, {2.2, 60}});
  const Series fog = staircase({{8, 60}, {8.15, 30}});
  const Series noise = staircase({{1, 90}}, 0.002);
  std::vector<Point> frames(ai.size());
  for (std::size_t index = 0; index < ai.size(); ++index) {
    frames[index] = {.steady = (ai[index] + fog[index]) * noise[index], .error = 0.1};
  }
  const Ledger ledger = make_ledger(frames, {{"ai", ai}, {"fog", fog}});
  ASSERT_EQ(ledger.entries.size(), 2U);
  EXPECT_EQ(ledger.entries[0].index, 30U);
  EXPECT_EQ(ledger.entries[0].scopes.at(0).scope, "ai");
  EXPECT_NEAR(ledger.entries[1].delta_ms, 0.15, 0.02);
  EXPECT_EQ(ledger.entries[1].scopes.at(0).scope, "fog");
  EXPECT_EQ(ledger.scopes.size(), 2U);
}

}  // namespace
}  // namespace perfd
