// Holds the whole procedure to its error rates, with the choice between one core and all.
#include "perfd/verdict/instruments.hpp"

#include <array>

#include <gtest/gtest.h>

#include "perfd/verdict/judge.hpp"
#include "tests/support/runs.hpp"
#include "tests/support/simulated_machine.hpp"

namespace perfd {
namespace {

const std::vector<Budget>& within_three_percent() {
  static const auto list = budgets("metric = 'frame_ms.median'\nmax_increase = '3%'");
  return list;
}

/// A round's error is about 1.4% on one core, and 6% on all.
Simulation on_two_instruments(std::vector<double> work, AllCores all_cores = {},
                              Noise noise = Noise::normal) {
  const std::size_t cases = work.size();
  return {.noise = noise,
          .slowdowns = std::move(work),
          .frames = 12,
          .noise_scales = std::vector(cases, 0.5),
          .all_cores = std::move(all_cores)};
}

double share(Verdict verdict, const Simulation& simulation, int gates) {
  return share_of_gates(verdict, simulation, within_three_percent(), gates);
}

class TwoInstruments : public testing::TestWithParam<Noise> {};

INSTANTIATE_TEST_SUITE_P(Simulated, TwoInstruments,
                         testing::Values(Noise::normal, Noise::heavy_tailed, Noise::outliers));

TEST_P(TwoInstruments, HalfTheBudgetEverywhereFailsAtMostOnePercentOfGates) {
  EXPECT_LE(share(Verdict::fail, on_two_instruments({0.015, 0.015, 0.015}, {}, GetParam()), 300),
            0.01);
}

TEST_P(TwoInstruments, WorkJustPastItsBudgetPassesAtMostFivePercentOfGates) {
  EXPECT_LE(share(Verdict::pass, on_two_instruments({0.0301}, {}, GetParam()), 400), 0.05);
}

TEST(ChoiceOfInstrument, SerialWorkThatBreaksTheBudgetOnlyOfTheShorterFrameSeldomPasses) {
  const AllCores four{.slowdowns = {0.0304}, .speedup = 4};
  EXPECT_LE(share(Verdict::pass, on_two_instruments({0.0076}, four), 300), 0.05);
}

TEST(ChoiceOfInstrument, ALostThreadSeldomPassesEvenJustPastTheBudget) {
  const AllCores barely{.slowdowns = {0.0301}, .concentration = 0.1};
  EXPECT_LE(share(Verdict::pass, on_two_instruments({0}, barely), 300), 0.05);
  const AllCores halved{.slowdowns = {0.8}, .speedup = 1.8, .concentration = 0.5};
  EXPECT_GE(share(Verdict::fail, on_two_instruments({0}, halved), 100), 0.99);
}

TEST(ChoiceOfInstrument, ALockSeldomPassesOnceItCostsFifteenPointsMoreThanTheBudget) {
  for (const double jitter : {0.02, 0.15, 0.3}) {
    const AllCores locked{.slowdowns = {0.18}, .jitter = jitter};
    EXPECT_LE(share(Verdict::pass, on_two_instruments({0}, locked), 200), 0.05) << jitter;
  }
  const AllCores steady{.slowdowns = {0.1}, .jitter = 0.02};
  EXPECT_LE(share(Verdict::pass, on_two_instruments({0}, steady), 200), 0.05);
}

TEST(ChoiceOfInstrument, MoreWorkOnMoreThreadsSeldomFailsAndPassesIfItIsQuicker) {
  const AllCores level{.slowdowns = {0.015}, .concentration = -0.1};
  EXPECT_LE(share(Verdict::fail, on_two_instruments({0.08}, level), 300), 0.01);
  const AllCores quicker{.slowdowns = {-0.2}, .concentration = -0.3};
  EXPECT_GE(share(Verdict::pass, on_two_instruments({0.05}, quicker), 100), 0.99);
}

TEST(ChoiceOfInstrument, IdenticalBuildsPassAndTwiceTheBudgetFails) {
  EXPECT_GE(share(Verdict::pass, on_two_instruments({0, 0, 0}, {.speedup = 1.5}), 100), 0.95);
  EXPECT_GE(share(Verdict::fail, on_two_instruments({0, 0.06, 0}), 100), 0.95);
}

TEST(ChoiceOfInstrument, AShellThatWakesBesideATinyFrameIsNoThread) {
  const auto concentration = [](double cpu_ms, double base_share, double head_share) {
    const auto run_with = [&](double share) {
      perfd::Run run;
      run.cases[horde()].lockstep = {
          {.channels = {{"frame_ms", {cpu_ms}}, {cpu_channel, {cpu_ms}}}, .busiest_thread = share}};
      return run;
    };
    const perfd::Run base = run_with(base_share), head = run_with(head_share);
    const Metric metric = Metric::frame_ms(Statistic::median);
    return Instruments::of_turns(base, head, metric, std::array{horde()}).concentration();
  };
  EXPECT_EQ(concentration(0.15, 0.75, 0.9), 0);
  EXPECT_EQ(concentration(0.15, 0.9, 0.75), 0);
  EXPECT_EQ(concentration(1, 0.75, 0.9), 1);
  EXPECT_EQ(concentration(1, 1, 0.75), -1);
}

TEST(LargeChange, OneCaseOfTwelveTwiceAsSlowFailsInThreeRounds) {
  std::vector work(12, 0.0);
  work[5] = 1;
  EXPECT_GE(share_of_gates(Verdict::fail, on_two_instruments(work), within_three_percent(), 200,
                           {.max_rounds = 3}),
            0.95);
}

// The cases that gain most from the others' steadiness are those that least deserve it.
TEST(LargeChange, WildCasesAmongSteadyOnesSeldomFail) {
  for (const std::vector<double>& wild : {std::vector{20.0}, {20, 20, 20}, {0.01, 0.1, 3, 20}}) {
    const Simulation simulation{.slowdowns = std::vector(8, 0.015), .noise_scales = wild};
    EXPECT_LE(share_of_gates(Verdict::fail, simulation, within_three_percent(), 1000,
                             {.max_rounds = 8, .stop_at_failure = true}),
              0.01);
  }
}

TEST(HopelessNoise, UsuallyEndsAGateEarly) {
  std::mt19937 random{1};
  std::vector<double> rounds;
  for (int gate = 0; gate < 50; ++gate) {
    SimulatedMachine machine{{.slowdowns = {0.03}, .noise_scales = {15}}, random};
    play_until_decided(machine, within_three_percent(), {});
    rounds.push_back(static_cast<double>(machine.rounds_played(horde(0), Pace::lockstep)));
  }
  EXPECT_LE(median(rounds), 30);
}

}  // namespace
}  // namespace perfd
