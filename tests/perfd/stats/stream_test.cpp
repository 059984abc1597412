#include "perfd/stats/stream.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include <gtest/gtest.h>

namespace perfd {
namespace {

Stream in_blocks_of_seven(std::span<const double> values, bool may_copy) {
  return {values.size(), may_copy, [values](const BlockVisitor& visit) {
            for (std::size_t first = 0; first < values.size(); first += 7)
              visit(values.subspan(first, std::min<std::size_t>(7, values.size() - first)));
          }};
}

TEST(Stream, GivesEachStatisticToTheBitWithOrWithoutACopy) {
  std::mt19937 random{1};
  const std::vector<std::function<double()>> draws{
      [] { return 4.25; }, [&] { return random() % 5 - 2.0; },
      [&] { return std::lognormal_distribution{2.7, 0.1}(random); },
      [&] { return std::ldexp(random() - 2e9, -static_cast<int>(random() % 1000)); },
      // Neighbouring doubles and a far one, which take the most readings to tell apart.
      [&] { return random() % 200 == 0 ? -1e15 : 1 + std::ldexp(random() % 4, -52); }};
  for (const auto& draw : draws) {
    for (const std::size_t size : {1, 2, 3, 20, 101, 2000}) {
      std::vector<double> values(size);
      std::ranges::generate(values, draw);
      for (const bool may_copy : {true, false}) {
        const Statistics statistics{in_blocks_of_seven(values, may_copy)};
        for (const Statistic each : all_statistics)
          EXPECT_EQ(statistics[each], compute(each, values)) << size << " values";
      }
    }
  }
}

TEST(Stream, TheTopPercentIsRoundedUpToWholeValues) {
  std::vector<double> values(201);
  std::iota(values.rbegin(), values.rend(), 0);
  for (const bool may_copy : {true, false})
    EXPECT_EQ(mean_of_top_percent(in_blocks_of_seven(values, may_copy)), 199);
}

}  // namespace
}  // namespace perfd
