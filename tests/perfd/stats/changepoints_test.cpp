#include "perfd/stats/changepoints.hpp"

#include <gmock/gmock.h>

#include "tests/support/staircase.hpp"

namespace perfd {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<std::size_t> steps_in(const std::vector<double>& values) {
  std::vector<std::size_t> steps;
  for (const ChangePoint& change : find_change_points(values)) steps.push_back(change.index);
  return steps;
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

TEST(ChangePoints, FiveResultsOnEachSideProveADoublingOrAHalving) {
  for (const auto& [before, after] :
       {std::pair{5, 5}, {6, 6}, {10, 10}, {6, 20}, {20, 6}, {100, 5}}) {
    for (unsigned seed = 0; seed < 20; ++seed) {
      const double level = seed % 2 == 0 ? 20 : 5;
      EXPECT_THAT(steps_in(staircase({{10, before}, {level, after}}, 0.01, seed)),
                  ElementsAre(before));
    }
  }
}

TEST(ChangePoints, AShortSeriesGivesASmallerStepTwoStepsOrARevert) {
  EXPECT_THAT(steps_in(staircase({{10, 6}, {10.5, 6}}, 0.003)), ElementsAre(6));
  EXPECT_THAT(steps_in(staircase({{10, 6}, {20, 6}, {22, 6}}, 0.005)), ElementsAre(6, 12));
  EXPECT_THAT(steps_in(staircase({{10, 6}, {20, 6}, {10, 6}}, 0.01)), ElementsAre(6, 12));
  EXPECT_THAT(steps_in(staircase({{0, 5}, {1, 5}, {0, 5}})), ElementsAre(5, 10));
  EXPECT_THAT(steps_in(staircase({{10, 8}, {20, 4}}, 0.01)), IsEmpty());
}

TEST(ChangePoints, OneWildResultHidesNoStepInAShortSeries) {
  std::vector<double> values = staircase({{10, 6}, {20, 6}}, 0.01);
  values[2] = 70;
  EXPECT_THAT(steps_in(values), ElementsAre(6));
}

TEST(ChangePoints, ShortFlatSeriesSeldomHaveAny) {
  int false_alarms = 0;
  for (unsigned seed = 0; seed < 1000; ++seed) {
    const int length = 10 + static_cast<int>(seed % 20);
    false_alarms += static_cast<int>(!steps_in(staircase({{10, length}}, 0.03, seed)).empty());
  }
  EXPECT_LE(false_alarms, 3);
}

}  // namespace
}  // namespace perfd
