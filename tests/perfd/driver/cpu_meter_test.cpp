#include "perfd/driver/cpu_meter.hpp"

#include <gmock/gmock.h>

#include "perfd/support/collect.hpp"

namespace perfd {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

/// A game of two threads, on a clock that the test moves.
class CpuMeterTest : public testing::Test, public Probes {
 public:
  struct Frame {
    double work_ms = 4, helper_ms = 0, sleep_ms = 0;
    /// What others took of the game's core.
    double taken_ms = 0;
  };

  /// With the waits taken out.
  Series play(const std::vector<Frame>& frames) {
    CpuMeter meter{*this, false, [this] { return now_; }};
    Series& frame_ms = round.channels["frame_ms"];
    for (const auto& [work_ms, helper_ms, sleep_ms, taken_ms] : frames) {
      meter.begin_frame();
      usage_.cpu_ms += work_ms + helper_ms;
      usage_.threads[1].running_ms += work_ms;
      usage_.threads[1].waiting_ms += helper_ms + taken_ms;
      usage_.threads[2].running_ms += helper_ms;
      const double ms = work_ms + helper_ms + sleep_ms + taken_ms;
      now_ += std::chrono::microseconds{std::lround(1000 * ms) + 1};
      frame_ms.push_back(scripted_ms.value_or(ms));
      round.channels["update_ms"].push_back(work_ms / 2 + taken_ms);
      round.channels["draw_ms"].push_back(work_ms / 2);
      round.channels["fps"].push_back(1000 / ms);
      meter.end_frame();
    }
    meter.finish(round);
    helpers_ms = collect(meter.frames(), &FrameClocks::helpers_ms);
    remove_cpu_waits(round, meter.frames(), {{"fps", Quantity::in("fps")}});
    return round.channels["frame_ms"];
  }

  static auto is(const Series& expected) { return Pointwise(DoubleNear(0.002), expected); }

  void reset_peak_memory() override {}
  std::optional<double> peak_rss_kb() const override { return {}; }
  CpuUsage cpu_usage() override { return usage_; }
  std::vector<int> process_ids() const override { return {}; }
  bool uses_gpu() const override { return false; }

  Round round;
  Series helpers_ms;
  std::optional<double> scripted_ms;

 private:
  CpuUsage usage_{0, {{1, {}}, {2, {}}}};
  Clock::time_point now_;
};

TEST_F(CpuMeterTest, TimeThatOthersTookLeavesTheFrameAndThePartThatItFellIn) {
  EXPECT_THAT(play({{}, {.taken_ms = 6}, {.work_ms = 5}, {}}), is({4, 4, 5, 4}));
  EXPECT_NEAR(round.channels["update_ms"][1], 2.25, 0.002);
  EXPECT_THAT(round.channels["draw_ms"], is({2, 2, 2.5, 2}));
  EXPECT_NEAR(round.channels["fps"][1], 250, 0.1);
  EXPECT_THAT(round.channels["cpu_ms"], is({4, 4, 5, 4}));
  EXPECT_EQ(round.cpu_wait_ms, 6);
}

TEST_F(CpuMeterTest, ASleepAndAWaitForTheGamesOwnThreadStay) {
  EXPECT_THAT(play({{},
                    {.sleep_ms = 2, .taken_ms = 6},
                    {.helper_ms = 3, .sleep_ms = 1},
                    {.helper_ms = 3, .sleep_ms = 1, .taken_ms = 5}}),
              is({4, 6, 8, 8}));
  EXPECT_DOUBLE_EQ(*round.busiest_thread, 16.0 / 22);
  EXPECT_THAT(helpers_ms, is({0, 0, 3, 3}));
}

TEST_F(CpuMeterTest, TimesThatAreNotTheClocksAreLeftAsReported) {
  scripted_ms = 7.5;
  EXPECT_THAT(play({{}, {.taken_ms = 6}}), is({7.5, 7.5}));
  EXPECT_EQ(round.played_ms, std::nullopt);
}

TEST_F(CpuMeterTest, AWaitThatALimiterMadeUpForIsNotTakenOut) {
  EXPECT_THAT(play({{.sleep_ms = 12.7},
                    {.sleep_ms = 9.71, .taken_ms = 3},
                    {.sleep_ms = 4.7, .taken_ms = 8},
                    {.sleep_ms = 12.72}}),
              is({16.7, 16.71, 16.7, 16.72}));
}

}  // namespace
}  // namespace perfd
