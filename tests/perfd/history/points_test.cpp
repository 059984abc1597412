#include "perfd/history/points.hpp"

#include <cmath>

#include <gmock/gmock.h>

#include "tests/support/runs.hpp"

namespace perfd {
namespace {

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
