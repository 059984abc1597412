#include <limits>
#include <map>

#include "perfd/driver/measure.hpp"
#include "perfd/explain/compare.hpp"
#include "perfd/formats/config_file.hpp"
#include "perfd/model/samples.hpp"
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

  Comparison judged(const RunPair& runs) const {
    return compare(runs.base, runs.head, plan.config.budgets);
  }

  std::array<std::size_t, 3> rounds_at_each_pace(const perfd::Run& run) const {
    const CaseRecord& record = run.cases.at(camp);
    return {record.alone.size(), record.lockstep.size(), record.one_core.size()};
  }

  /// The steps after the warm-up.
  std::vector<FakeLauncher::Request> turns() const {
    auto steps = launcher.requests("step");
    std::map<int, int> played;
    std::erase_if(steps,
                  [&](const auto& step) { return (played[step.process] += step.frames) <= 2; });
    return steps;
  }

  const Case camp{"camp", {320, 180}}, town{"town", {320, 180}};
  Plan plan = plan_with("metric = 'frame_ms.median'\nmax_increase = '3%'");
  FakeLauncher launcher;
  Testbed testbed{launcher};
};

TEST_F(LockstepTest, BothBuildsPlayEachFrameBeforeEitherGoesOnAndEachLeadsForHalfOfThem) {
  gate();
  const auto played = turns();
  ASSERT_EQ(played.size(), (1U + 3) * 2 * 2 * 40);
  std::map<int, int> led;
  int twice_running = 0;
  for (std::size_t index = 0; index < played.size(); index += 2) {
    EXPECT_NE(played[index].build, played[index + 1].build);
    EXPECT_EQ(played[index].frames, 1);
    ++led[played[index].process];
    twice_running += index > 0 && played[index - 1].process == played[index].process ? 1 : 0;
  }
  for (const auto& [process, frames] : led) EXPECT_EQ(frames, 20);
  EXPECT_EQ(twice_running, (1 + 3) * 2);
}

TEST_F(LockstepTest, ARoundIsCrowdedOnlyIfTheCoresNeverCameFree) {
  const FakeGame threaded{.cpu_ms = 0.5, .one_core_cpu_ms = 0.5, .has_crowded_threads = true};
  launcher.busy_probes = SpareCores::patience - 1;
  EXPECT_FALSE(gate(threaded, threaded).head.cases.at(camp).was_crowded());
  EXPECT_GT(launcher.probes, launcher.busy_probes);

  launcher.busy_probes = std::numeric_limits<int>::max();
  const RunPair runs = gate(threaded, threaded);
  EXPECT_TRUE(runs.head.cases.at(camp).was_crowded());
  EXPECT_EQ(judged(runs).doubts.at(0).kind, "no_spare_cores");
}

TEST_F(LockstepTest, ARoundOnAllCoresComesFirstAndTheRestShareOne) {
  const RunPair runs = gate();
  EXPECT_EQ(rounds_at_each_pace(runs.head), (std::array{0UL, 1UL, 3UL}));
  EXPECT_EQ(turns().front().core, std::nullopt);
  EXPECT_EQ(turns().back().core, 1);
}

TEST_F(LockstepTest, TheSuiteOrTheMachineMayLeaveOneInstrument) {
  plan.suite.cores = Cores::one;
  EXPECT_EQ(rounds_at_each_pace(gate().head), (std::array{0UL, 0UL, 3UL}));
  plan.suite.cores = Cores::all;
  EXPECT_EQ(rounds_at_each_pace(gate().head), (std::array{0UL, 3UL, 0UL}));
  plan.suite.cores = Cores::automatic;
  launcher.cores = 1;
  EXPECT_EQ(rounds_at_each_pace(gate().head), (std::array{0UL, 3UL, 0UL}));
}

TEST_F(LockstepTest, AHeadThatLosesAThreadFailsAndOneThatGainsOnePasses) {
  const FakeGame parallel{.frame_ms_given = [](int, int cores) { return 8.5 / cores; }};
  const FakeGame serial{.frame_ms = 8.5};
  const FakeGame dearer{.frame_ms_given = [](int, int cores) { return 1.05 * 8.5 / cores; }};
  const Change lost = judged(gate(parallel, serial)).changes.at(0);
  EXPECT_EQ(std::pair(lost.verdict, lost.pace), std::pair(Verdict::fail, Pace::lockstep));
  EXPECT_DOUBLE_EQ(*lost.relative(lost.delta), 1);
  EXPECT_EQ(judged(gate(serial, dearer)).verdict, Verdict::pass);
  plan.suite.cores = Cores::one;
  EXPECT_EQ(judged(gate(serial, dearer)).verdict, Verdict::fail);
}

TEST_F(LockstepTest, WorkThatFitsTheBudgetOnOneCoreMustAlsoFitTheShorterFrameOnAll) {
  launcher.cores = 8;
  const auto with_serial_part = [](double ms) {
    return FakeGame{.frame_ms_given = [=](int, int cores) { return ms + 16.5 / cores; }};
  };
  EXPECT_EQ(judged(gate(with_serial_part(0.5), with_serial_part(0.7))).verdict, Verdict::fail);
  EXPECT_EQ(judged(gate(with_serial_part(0.5), with_serial_part(0.55))).verdict, Verdict::pass);
}

TEST_F(LockstepTest, AGameThatCrawlsHangsOrCrashesOnOneCoreIsJudgedOnAll) {
  for (const FakeGame& game :
       {FakeGame{.one_core_cpu_ms = 40}, FakeGame{.on_one_core = FakeGame::hangs},
        FakeGame{.on_one_core = FakeGame::crashes}}) {
    const RunPair runs = gate(game, game);
    EXPECT_EQ(rounds_at_each_pace(runs.head), (std::array{0UL, 3UL, 0UL}));
    EXPECT_EQ(judged(runs).verdict, Verdict::pass);
    EXPECT_EQ(judged(runs).doubts.at(0).kind, "needs_all_cores");
    EXPECT_EQ(launcher.alive(), 0);
  }
  EXPECT_LT(std::ranges::count(turns(), 1, &FakeLauncher::Request::core), 40);
}

TEST_F(LockstepTest, ACrashThatComesOnlyNowAndThenIsNotBlamedOnTheCore) {
  EXPECT_TRUE(contains(error_of([&] { gate({}, {.crashing_launch = 4}); }), "SIGSEGV"));
}

TEST_F(LockstepTest, AGameThatAllowsOneCopyOfItselfPlaysOneBuildAtATime) {
  const RunPair runs = gate({.allows_one_copy = true}, {.frame_ms = 6.5, .allows_one_copy = true});
  EXPECT_EQ(rounds_at_each_pace(runs.head), (std::array{3UL, 0UL, 0UL}));
  EXPECT_EQ(judged(runs).verdict, Verdict::fail);
  EXPECT_EQ(judged(runs).doubts.at(0).kind, "single_instance");
}

TEST_F(LockstepTest, AStallInTheFirstLaunchIsReportedAndItsRoundPlayedAgain) {
  plan = plan_with("metric = 'frame_ms.mean'\nmax_increase = '10%'");
  const RunPair runs = gate({}, {.first_launch_ms = 400});
  const Comparison comparison = judged(runs);
  EXPECT_EQ(comparison.verdict, Verdict::pass);
  EXPECT_TRUE(contains(comparison.doubts.at(0).message, "head stalled for 400 ms"));
  EXPECT_EQ(rounds_at_each_pace(runs.head), (std::array{0UL, 1UL, 3UL}));

  const auto alone = measure_alone(launcher.build("new", plan.config, {.first_launch_ms = 400}),
                                   plan.suite, 5, testbed);
  EXPECT_EQ(alone.doubts.at(0).kind, "first_launch");
  EXPECT_EQ(Samples(alone, camp, Pace::alone).per_round(Metric::frame_ms(Statistic::max)),
            std::vector(5, 4.25));
}

TEST_F(LockstepTest, ACaseDoesNotDependOnThoseBeforeItUnlessTheSuiteReusesItsProcess) {
  const FakeGame warms_up{
      .frame_ms_given = [](int earlier, int) { return earlier > 0 ? 4.25 : 5.5; }};
  EXPECT_EQ(std::ranges::count(judged(gate({}, warms_up)).changes, Verdict::fail, &Change::verdict),
            2);
  const int before = launcher.launches();
  plan.suite.reuse_process = true;
  EXPECT_EQ(std::ranges::count(judged(gate({}, warms_up)).changes, Verdict::fail, &Change::verdict),
            1);
  EXPECT_EQ(launcher.launches() - before, (1 + 3) * 2);
}

TEST_F(LockstepTest, EachFrameHasItsCpuTime) {
  EXPECT_EQ(
      gate({}, {.one_core_cpu_ms = 3}).head.cases.at(camp).one_core.at(0).channels.at("cpu_ms"),
      Series(40, 3));
}

TEST_F(LockstepTest, TheOtherBuildIsSuspendedUnlessTheConfigSaysNotTo) {
  gate();
  for (const auto& turn : turns())
    EXPECT_EQ(std::pair(turn.others_alive, turn.others_running), std::pair(1, 0));
  plan = plan_with("metric = 'frame_ms.median'\nmax_increase = '3%'", "suspend = false");
  gate();
  EXPECT_EQ(turns().back().others_running, 1);
}

TEST_F(LockstepTest, EachRoundOfEachCaseHasNewProcessesAndNoneIsLeft) {
  gate();
  EXPECT_EQ(launcher.launches(), (1 + 3) * 2 * 2);
  EXPECT_EQ(std::ssize(launcher.requests("quit")), launcher.launches());
  EXPECT_EQ(launcher.alive(), 0);
}

TEST_F(LockstepTest, ALimitOnTimeIsPlayedWithNoOtherGameAlive) {
  plan = plan_with("metric = 'frame_ms.median'\nmax = 5");
  const RunPair runs = gate({.frame_ms = 4}, {.frame_ms = 6});
  EXPECT_EQ(compare(runs.base, runs.head, plan.config.budgets).verdict, Verdict::fail);
  EXPECT_EQ(turns().back().others_alive, 0);
  EXPECT_EQ(turns().back().core, std::nullopt);
}

TEST_F(LockstepTest, ASceneOfOneBuildIsPlayedByThatBuildOnly) {
  const RunPair runs = gate({.scenes = {"camp"}});
  EXPECT_FALSE(runs.base.cases.contains(town));
  EXPECT_TRUE(runs.head.cases.contains(town));
}

TEST_F(LockstepTest, ACaseIsNotChargedWithTheMemoryThatAnEarlierOneLeft) {
  plan = plan_with("metric = 'peak_rss_kb'\nmax_increase = '10%'\nscene = 'town'");
  plan.suite.reuse_process = true;
  const FakeGame leaky{.leaks_kb = {{"camp", 9000}}};
  const RunPair runs = gate({}, leaky);
  EXPECT_EQ(runs.head.cases.at(town).any_round().peak_rss_kb, FakeLauncher::fresh_kb);
  EXPECT_EQ(compare(runs.base, runs.head, plan.config.budgets).verdict, Verdict::pass);

  plan.config.budgets.clear();
  EXPECT_EQ(gate({}, leaky).head.cases.at(town).any_round().peak_rss_kb, std::nullopt);
  plan.suite.reuse_process = false;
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
