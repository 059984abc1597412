#include "perfd/model/summary.hpp"

#include "tests/support/checks.hpp"
#include "tests/support/runs.hpp"

namespace perfd {
namespace {

Metrics ladder_of(const std::map<int, double>& frame_ms_by_rung) {
  Run run;
  for (const auto& [rung, time] : frame_ms_by_rung) add_case(run, horde(rung), rounds_at({time}));
  return summarize(run).ladders.at(0).metrics;
}

TEST(Summary, PoolsTheFramesOfAllRounds) {
  const CaseSummary summary = summarize(stored_run(rounds_at({1, 2, 6}))).cases.at(0);
  EXPECT_EQ(summary.frames, 30U);
  EXPECT_EQ(summary.metrics.at("frame_ms.median"), 2);
  EXPECT_EQ(summary.metrics.at("frame_ms.mean"), 3);
  EXPECT_EQ(summary.metrics.at("frame_ms.max"), 6);
  EXPECT_FALSE(summary.metrics.contains("setup_ms"));
}

TEST(Summary, TheMarginalCostIsTheSlopeOverTheRungs) {
  EXPECT_NEAR(ladder_of({{100, 1.2}, {1000, 3}, {5000, 11}}).at("marginal_us"), 2, 1e-9);
  EXPECT_FALSE(ladder_of({{100, 1}}).contains("marginal_us"));
}

TEST(Summary, SmoothnessEndsAtTheFirstRungThatMisses) {
  EXPECT_EQ(ladder_of({{1, 5}, {10, 16.7}, {100, 17}, {1000, 9}}).at("smooth_60_up_to"), 10);
  EXPECT_EQ(ladder_of({{1, 20}, {10, 5}}).at("smooth_60_up_to"), 0);
}

TEST(Summary, WarnsOfWhatMakesNumbersUntrustworthy) {
  std::vector<Round> rounds = rounds_at({1, 1});
  rounds[0].framebuffer = {640, 360};
  rounds[1].state_hash = "other";
  perfd::Run run = stored_run(rounds);
  run.game.debug = true;
  run.game.gpu_sync = false;
  const std::vector<std::string> warnings = summarize(run).warnings;
  ASSERT_EQ(warnings.size(), 4U);
  EXPECT_TRUE(contains(warnings[0], "unoptimised"));
  EXPECT_TRUE(contains(warnings[1], "GPU"));
  EXPECT_TRUE(contains(warnings[2], "asked for 320x180, the game drew at 640x360"));
  EXPECT_TRUE(contains(warnings[3], "not deterministic"));
}

}  // namespace
}  // namespace perfd
