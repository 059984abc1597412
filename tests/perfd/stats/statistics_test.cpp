#include "perfd/stats/statistics.hpp"

#include <algorithm>
#include <cmath>

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace perfd {
namespace {

using Values = std::vector<double>;

TEST(Statistics, PercentilesInterpolateLinearly) {
  EXPECT_DOUBLE_EQ(median({4, 1, 3, 2}), 2.5);
  EXPECT_DOUBLE_EQ(compute(Statistic::p95, {10, 20}), 19.5);
  EXPECT_DOUBLE_EQ(compute(Statistic::p99, {7}), 7);
}

RC_GTEST_PROP(Statistics, APercentileAgreesWithSorting, (const std::vector<short>& numbers)) {
  RC_PRE(numbers.size() > 1U);
  Values sorted(numbers.begin(), numbers.end());
  std::ranges::sort(sorted);
  const auto rank = *rc::gen::inRange<std::size_t>(0, sorted.size());
  const double fraction = static_cast<double>(rank) / static_cast<double>(sorted.size() - 1);
  RC_ASSERT(std::abs(percentile({numbers.begin(), numbers.end()}, fraction) - sorted[rank]) < 1e-6);
}

TEST(Statistics, TheMeanOfEqualValuesIsThatValue) {
  EXPECT_EQ(mean(Values(7, 0.1)), 0.1);
}

TEST(Statistics, TheSlopeOfALine) {
  EXPECT_DOUBLE_EQ(slope(Values{1, 10, 100}, Values{5, 23, 203}), 2);
}

TEST(Estimate, BoundsFollowStudentsT) {
  // The standard error is the square root of a half, and t(4) at 2.5% is 2.776.
  const Interval bounds = Estimate::of_mean(Values{1, 2, 3, 4, 5}).bounds(0.025);
  EXPECT_NEAR(bounds.low, 3 - 2.776 * std::sqrt(0.5), 1e-3);
  EXPECT_NEAR(bounds.high, 3 + 2.776 * std::sqrt(0.5), 1e-3);
}

TEST(Estimate, OneValueBoundsNothing) {
  EXPECT_TRUE(std::isinf(Estimate::of_mean(Values{4}).bounds(0.4).high));
}

TEST(Estimate, TheNoisierSideSetsTheDegreesOfFreedom) {
  EXPECT_DOUBLE_EQ(Estimate::of_shift(Values{5, 5}, Values{1, 2, 3, 4}).degrees_of_freedom, 3);
  EXPECT_DOUBLE_EQ(Estimate::of_shift(Values{1, 2, 3}, Values{4, 5, 6}).degrees_of_freedom, 4);
}

TEST(Estimate, ATrimmedMeanIsUnmovedByHowWildItsWildestValuesAre) {
  Values values{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
  const Estimate tame = Estimate::of_trimmed_mean(values);
  EXPECT_DOUBLE_EQ(tame.center, 6.5);
  // Clamped to 3 and 10, the squared deviations add up to 91; eight values are kept.
  EXPECT_DOUBLE_EQ(tame.standard_error, std::sqrt(91.0 / (8 * 7)));
  EXPECT_EQ(tame.degrees_of_freedom, 7);

  values[10] = values[11] = 1000;
  EXPECT_EQ(Estimate::of_trimmed_mean(values).bounds(0.01).high, tame.bounds(0.01).high);
  values.pop_back();
  EXPECT_EQ(Estimate::of_trimmed_mean(values).center, mean(values));
}

}  // namespace
}  // namespace perfd
