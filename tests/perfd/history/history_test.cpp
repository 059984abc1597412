#include <cmath>

#include <gmock/gmock.h>

#include "perfd/history/suspects.hpp"
#include "tests/support/runs.hpp"
#include "tests/support/staircase.hpp"

namespace perfd {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Line line_of(const std::vector<double>& values, double error = 0) {
  Line line;
  for (const double value : values) line.emplace_back(Point{value, value, error});
  return line;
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

}  // namespace
}  // namespace perfd
