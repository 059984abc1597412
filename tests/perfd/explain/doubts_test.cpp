#include "perfd/explain/doubts.hpp"

#include <random>

#include "perfd/explain/compare.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/runs.hpp"

namespace perfd {
namespace {

/// The frame's time and its CPU time, for so much work and a random number from 0 to 1.
using Timing = std::function<std::pair<double, double>(double work_ms, double chance)>;

Timing sleeping_until(double hertz) {
  return [=](double work, double chance) { return std::pair{1000 / hertz + 0.1 * chance, work}; };
}

Timing spinning_until(double hertz) {
  return
      [=](double, double chance) { return std::pair{1000 / hertz + 0.002 * chance, 1000 / hertz}; };
}

class Doubts : public testing::Test {
 public:
  perfd::Run playing(const Timing& timing, double work_ms) {
    std::vector<Round> rounds(5, Round{.played_ms = 1});
    for (Round& round : rounds) {
      for (int frame = 0; frame < 30; ++frame) {
        const auto [frame_ms, cpu_ms] = timing(work_ms * (0.98 + 0.04 * chance()), chance());
        round.channels["frame_ms"].push_back(frame_ms);
        round.channels["cpu_ms"].push_back(cpu_ms);
      }
    }
    return paired_run(rounds);
  }

  Comparison compared(const Timing& timing, double base_ms, double head_ms) {
    return compare(playing(timing, base_ms), playing(timing, head_ms), within_three_percent);
  }

  double chance() { return std::uniform_real_distribution{}(random); }

  std::vector<Budget> within_three_percent =
      budgets("metric = 'frame_ms.median'\nmax_increase = '3%'");
  std::mt19937 random{1};
};

TEST_F(Doubts, ALimiterAtAnyUsualRateThatHidesThreeTimesTheWorkEarnsNoPass) {
  for (const double hertz : {30, 50, 60, 75, 90, 100, 120, 144, 165, 240}) {
    const Comparison slept = compared(sleeping_until(hertz), 1, 3);
    EXPECT_EQ(slept.verdict, Verdict::inconclusive) << hertz;
    EXPECT_TRUE(contains(slept.doubts.at(0).message, "2 ms of extra work"));
    EXPECT_EQ(slept.changes.at(0).wants, std::nullopt);
  }
  for (const double hertz : {30, 60, 75, 120, 144, 240})
    EXPECT_EQ(compared(spinning_until(hertz), 1, 3).doubts.at(0).kind, "frame_cap") << hertz;
}

TEST_F(Doubts, ALimiterThatSleepsWholeMillisecondsIsNoticed) {
  const Timing crude = [](double work, double) {
    return std::pair{work + std::floor(16.67 - work), work};
  };
  EXPECT_EQ(compared(crude, 1.1, 3.3).doubts.at(0).kind, "frame_cap");
}

TEST_F(Doubts, TwoBuildsThatShareEachPeriodNeitherPassNorFail) {
  const perfd::Run base =
      playing([](double work, double chance) { return std::pair{2 + 3 * chance, work}; }, 1);
  perfd::Run head = base;
  for (Round& round : head.cases.at(horde()).lockstep) {
    for (double& ms : round.channels["frame_ms"]) ms = 16.5 - ms;
  }
  const Comparison comparison = compare(base, head, within_three_percent);
  EXPECT_EQ(comparison.verdict, Verdict::inconclusive);
  EXPECT_EQ(comparison.doubts.at(0).kind, "frame_cap");
}

TEST_F(Doubts, WorkThatIsSteadyOrHasTwoSpeedsIsNotTakenForALimiter) {
  const Timing steady = [](double, double chance) {
    return std::pair{2.75 + 0.06 * chance, 2.75 + 0.06 * chance};
  };
  EXPECT_TRUE(compared(steady, 1, 1).doubts.empty());

  const Timing two_speeds = [](double, double chance) {
    return chance < 0.5 ? std::pair{1.7, 1.7} : std::pair{3.2, 3.2};
  };
  const perfd::Run base = playing(two_speeds, 1);
  perfd::Run head = base;
  for (Round& round : head.cases.at(horde()).lockstep) {
    for (auto& [channel, frames] : round.channels)
      std::ranges::transform(frames, frames.begin(), [](double ms) { return 4.9 - ms; });
  }
  EXPECT_TRUE(compare(base, head, within_three_percent).doubts.empty());
}

TEST_F(Doubts, ALostThreadEarnsNoPassWhereNoCoresWereSpareToShowIt) {
  bool has_one_core = true;
  const auto with_threads = [&](double work_ms, double busiest_thread, bool crowded) {
    perfd::Run run = playing([](double work, double) { return std::pair{work, work}; }, work_ms);
    CaseRecord& record = run.cases.at(horde());
    if (has_one_core) record.one_core = record.lockstep;
    for (Round& round : record.lockstep) {
      round.busiest_thread = busiest_thread;
      round.crowded = crowded;
    }
    return run;
  };
  const auto against_two_threads = [&](double work_ms, double busiest_thread, bool crowded) {
    return compare(with_threads(9.5, 0.5, crowded), with_threads(work_ms, busiest_thread, crowded),
                   within_three_percent);
  };
  for (const bool each : {true, false}) {
    SCOPED_TRACE(each ? "both instruments" : "all cores alone");
    has_one_core = each;
    const Comparison lost = against_two_threads(9.5, 1, true);
    EXPECT_EQ(lost.verdict, Verdict::inconclusive);
    EXPECT_EQ(lost.changes.at(0).wants, std::nullopt);
    EXPECT_EQ(lost.doubts.at(0).kind, "no_spare_cores");

    EXPECT_EQ(against_two_threads(9.5, 0.5, true).verdict, Verdict::pass);
    EXPECT_EQ(against_two_threads(4.75, 1, true).verdict, Verdict::pass);
    const Comparison spare = against_two_threads(9.5, 1, false);
    EXPECT_EQ(spare.verdict, Verdict::pass);
    EXPECT_TRUE(spare.doubts.empty());
  }
}

TEST_F(Doubts, HonestFramesOfAboutAPeriodAreNotDoubted) {
  const Timing working = [](double work, double) { return std::pair{work, work}; };
  const Timing waiting = [](double work, double) { return std::pair{work + 6, work}; };
  for (const Comparison& comparison :
       {compared(working, 16.67, 16.67), compared(working, 8.33, 8.33),
        compared(waiting, 2.35, 2.35), compared(waiting, 4, 4)}) {
    EXPECT_EQ(comparison.verdict, Verdict::pass);
    EXPECT_TRUE(comparison.doubts.empty());
  }
}

TEST_F(Doubts, AHeadThatOutgrowsTheCapFailsAndALimitThatItMeetsPasses) {
  const perfd::Run capped = playing(sleeping_until(60), 2);
  const perfd::Run slow = playing([](double work, double) { return std::pair{work, work}; }, 25);
  EXPECT_EQ(compare(capped, slow, within_three_percent).verdict, Verdict::fail);
  const perfd::Run alone = stored_run(capped.cases.at(horde()).lockstep);
  const Comparison limited = compare(alone, alone, budgets("metric = 'frame_ms.median'\nmax = 20"));
  EXPECT_EQ(std::pair(limited.verdict, limited.doubts.size()), std::pair(Verdict::pass, 1UL));
}

TEST_F(Doubts, ALimitThatTheCapAloneBreaksIsNotWaived) {
  const perfd::Run alone = stored_run(std::vector(5, flat_round({{"frame_ms", 1000.0 / 60}})));
  EXPECT_EQ(compare(alone, alone, budgets("metric = 'frame_ms.median'\nmax = 10")).verdict,
            Verdict::inconclusive);
}

TEST_F(Doubts, AClockOfWholeMillisecondsIsNoCap) {
  const Timing ticking = [](double work, double) { return std::pair{std::round(work), work}; };
  EXPECT_TRUE(compared(ticking, 4, 6).doubts.empty());
}

TEST_F(Doubts, ACaptureMadeWithVsyncIsNoticed) {
  perfd::Run run =
      playing([](double, double chance) { return std::pair{6.8 + 0.3 * chance, 0.0}; }, 0);
  run.imported = Import{};
  EXPECT_TRUE(contains(find_doubts(run).at(0).message, "144 fps"));
}

TEST_F(Doubts, AGameWithNoHashThatPlaysDifferentlyEachTimeIsNoticed) {
  const auto unseeded = [&] {
    perfd::Run run{.pairing = "together"};
    for (int round = 0; round < 8; ++round)
      add_case(run, horde(), rounds_at({5 + 10 * chance()}), Pace::one_core);
    return run;
  };
  const perfd::Run base = unseeded();
  EXPECT_EQ(compare(base, unseeded(), within_three_percent).doubts.at(0).kind, "not_deterministic");
}

TEST_F(Doubts, ATimerThatIsIdleInOneSceneOnlyIsAlive) {
  perfd::Run run = paired_run(std::vector(8, flat_round({{"frame_ms", 4.5}, {"gpu_ms", 0}})));
  add_case(run, horde(1000), std::vector(8, flat_round({{"frame_ms", 4.5}, {"gpu_ms", 1.5}})),
           Pace::lockstep);
  EXPECT_EQ(compare(run, run, budgets("metric = 'gpu_ms.mean'\nmax_increase = '3%'")).verdict,
            Verdict::pass);
}

TEST_F(Doubts, ACpuQuotaIsNamed) {
  perfd::Run run = stored_run(rounds_at({4}));
  run.machine = {.cores = 64, .cpu_quota = 1.5};
  EXPECT_TRUE(contains(find_doubts(run).at(0).message, "1.5 of the 64 cores"));
}

}  // namespace
}  // namespace perfd
