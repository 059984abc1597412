#include <set>

#include "perfd/driver/measure.hpp"
#include "perfd/explain/compare.hpp"
#include "perfd/formats/config_file.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/fake_launcher.hpp"

namespace perfd {
namespace {

class LockstepTest : public testing::Test {
 public:
  static Plan plan_with(const std::string& budget, const std::string& top = "") {
    const Config config = parse_config(
        "name = 'fake'\nrun = 'fake'\n" + top +
        "\n[suites.default]\nsizes = ['320x180']\nwarmup_frames = 2\nframes = 40\n[[budgets]]\n" +
        budget);
    return {config, config.suite("default")};
  }

  RunPair gate(const FakeGame& base = {}, const FakeGame& head = {}) {
    return measure_until_decided(launcher.build("base", plan.config, base),
                                 launcher.build("head", plan.config, head), plan, testbed);
  }

  /// The steps after the warm-up.
  std::vector<FakeLauncher::Request> turns() const {
    auto steps = launcher.requests("step");
    std::erase_if(steps, [](const auto& step) { return step.frames == 2; });
    return steps;
  }

  const Case camp{"camp", {320, 180}}, town{"town", {320, 180}};
  Plan plan = plan_with("metric = 'frame_ms.median'\nmax_increase = '3%'");
  FakeLauncher launcher;
  Testbed testbed{launcher};
};

TEST_F(LockstepTest, BothBuildsPlayEachFewFramesBeforeEitherGoesOnInEitherOrder) {
  gate();
  const auto played = turns();
  ASSERT_EQ(played.size(), 3U * 2 * 2 * 10);
  std::set<std::string> went_first;
  for (std::size_t index = 0; index < played.size(); index += 2) {
    EXPECT_NE(played[index].build, played[index + 1].build);
    EXPECT_EQ(played[index].frames, 4);
    went_first.insert(played[index].build);
  }
  EXPECT_EQ(went_first.size(), 2U);
}

TEST_F(LockstepTest, TheOtherBuildIsSuspendedUnlessTheConfigSaysNotTo) {
  gate();
  for (const auto& turn : turns())
    EXPECT_EQ(std::pair(turn.others_alive, turn.others_running), std::pair(1, 0));
  plan = plan_with("metric = 'frame_ms.median'\nmax_increase = '3%'", "suspend = false");
  gate();
  EXPECT_EQ(turns().back().others_running, 1);
}

TEST_F(LockstepTest, EachRoundHasNewProcessesAndNoneIsLeft) {
  const RunPair runs = gate();
  EXPECT_EQ(runs.head.cases.at(camp).lockstep.size(), 3U);
  EXPECT_EQ(launcher.launches(), 6);
  EXPECT_EQ(launcher.requests("quit").size(), 6U);
  EXPECT_EQ(launcher.alive(), 0);
}

TEST_F(LockstepTest, AFastGameTakesLongerTurns) {
  gate({.frame_ms = 0.1}, {.frame_ms = 0.1});
  EXPECT_EQ(turns().front().frames, 16);
}

TEST_F(LockstepTest, ALimitOnTimeIsPlayedWithNoOtherGameAlive) {
  plan = plan_with("metric = 'frame_ms.median'\nmax = 5");
  const RunPair runs = gate({.frame_ms = 4}, {.frame_ms = 6});
  EXPECT_EQ(compare(runs.base, runs.head, plan.config.budgets).verdict, Verdict::fail);
  EXPECT_EQ(std::pair(turns().back().frames, turns().back().others_alive), std::pair(40, 0));
}

TEST_F(LockstepTest, ASceneOfOneBuildIsPlayedByThatBuildOnly) {
  const RunPair runs = gate({.scenes = {"camp"}});
  EXPECT_FALSE(runs.base.cases.contains(town));
  EXPECT_TRUE(runs.head.cases.contains(town));
}

TEST_F(LockstepTest, ACaseIsNotChargedWithTheMemoryThatAnEarlierOneLeft) {
  plan = plan_with("metric = 'peak_rss_kb'\nmax_increase = '10%'\nscene = 'town'");
  const FakeGame leaky{.leaks_kb = {{"camp", 9000}}};
  const RunPair runs = gate({}, leaky);
  EXPECT_EQ(runs.head.cases.at(town).any_round().peak_rss_kb, FakeLauncher::fresh_kb);
  EXPECT_EQ(compare(runs.base, runs.head, plan.config.budgets).verdict, Verdict::pass);

  plan.config.budgets.clear();
  EXPECT_EQ(gate({}, leaky).head.cases.at(town).any_round().peak_rss_kb, std::nullopt);
  const auto alone =
      measure_alone(launcher.build("head", plan.config, leaky), plan.suite, 2, testbed);
  EXPECT_EQ(alone.cases.at(town).any_round().peak_rss_kb, FakeLauncher::fresh_kb);
}

TEST_F(LockstepTest, ACrashNamesItsBuildAndCaseAndLeavesNoGameBehind) {
  EXPECT_TRUE(contains(error_of([&] { gate({}, {.crashes_at = "step"}); }),
                       "head, while playing camp at 320x180: the game was killed by SIGSEGV"));
  EXPECT_EQ(launcher.alive(), 0);
}

}  // namespace
}  // namespace perfd
