// Holds the rule to its stated error rates, and to its power, on simulated machines.
#include "perfd/verdict/sequential.hpp"

#include <cmath>
#include <numbers>
#include <random>

#include <gtest/gtest.h>

#include "perfd/model/shards.hpp"
#include "perfd/verdict/calibration.hpp"
#include "perfd/verdict/judge.hpp"
#include "tests/support/runs.hpp"
#include "tests/support/simulated_machine.hpp"

namespace perfd {
namespace {

const std::vector<Budget>& three_percent() {
  static const auto list = budgets("metric = 'frame_ms.median'\nmax_increase = '3%'");
  return list;
}

/// The share of gates that end in `verdict`.
double rate_of(Verdict verdict, Noise noise, const std::vector<double>& slowdowns, int gates,
               const StoppingRule& rule = {.stop_at_failure = true}) {
  return share_of_gates(verdict, {.noise = noise, .slowdowns = slowdowns}, three_percent(), gates,
                        rule);
}

std::vector<double> six_cases(double slowdown) {
  return std::vector<double>(6, slowdown);
}

class UnderNoise : public testing::TestWithParam<Noise> {};

INSTANTIATE_TEST_SUITE_P(Simulated, UnderNoise,
                         testing::Values(Noise::normal, Noise::heavy_tailed, Noise::outliers,
                                         Noise::drifting));

TEST_P(UnderNoise, HalfTheBudgetEverywhereFailsAtMostOnePercentOfGates) {
  EXPECT_LE(rate_of(Verdict::fail, GetParam(), six_cases(0.015), 500), 0.01);
}

TEST_P(UnderNoise, ShardsFailNoMoreOftenAndKeepTheirVerdictsOnceJoined) {
  constexpr int gates = 500, shards = 6;
  std::mt19937 random{1};
  int failures = 0;
  for (int gate = 0; gate < gates; ++gate) {
    perfd::Run base, head;
    Verdict worst = Verdict::pass;
    for (int number = 1; number <= shards; ++number) {
      SimulatedMachine machine{{.noise = GetParam(), .slowdowns = {0.015}}, random};
      machine.be_shard({number, shards, shards});
      play_until_decided(machine, three_percent(), {.stop_at_failure = true});
      worst = std::max(worst, worst_of(judge(machine.base(), machine.head(), three_percent())));
      join_shard(base, machine.base());
      join_shard(head, machine.head());
    }
    ASSERT_EQ(worst_of(judge(base, head, three_percent())), worst);
    failures += worst == Verdict::fail ? 1 : 0;
  }
  EXPECT_LE(failures, gates / 100);
}

TEST_P(UnderNoise, ACaseJustPastItsBudgetPassesAtMostFivePercentOfGates) {
  EXPECT_LE(rate_of(Verdict::pass, GetParam(), {0.0301}, 500), 0.05);
}

// A rule that always said "inconclusive" would keep every rate above.
TEST_P(UnderNoise, IdenticalBuildsPassAndThreeTimesTheBudgetFails) {
  EXPECT_GE(rate_of(Verdict::pass, GetParam(), {0}, 200), 0.9);
  EXPECT_GE(rate_of(Verdict::fail, GetParam(), {0, 0, 0.09, 0, 0, 0}, 200), 0.95);
}

TEST(Sequential, OrdinaryNoiseLetsIdenticalBuildsPassAndCatchesFivePercentInOneCase) {
  for (const Noise noise : {Noise::normal, Noise::drifting}) {
    EXPECT_GE(rate_of(Verdict::pass, noise, six_cases(0), 200), 0.95);
    EXPECT_GE(rate_of(Verdict::fail, noise, {0, 0, 0.05, 0, 0, 0}, 200), 0.95);
    EXPECT_LE(rate_of(Verdict::fail, noise, six_cases(0.02), 200), 0.1);
  }
}

TEST(Sequential, AMachineTooNoisyToTellSaysSo) {
  EXPECT_GE(rate_of(Verdict::inconclusive, Noise::outliers, six_cases(0), 100, {.max_rounds = 8}),
            0.9);
}

TEST(Sequential, OneFailureEndsAGateButNotADiff) {
  for (const bool is_gate : {true, false}) {
    std::mt19937 random{1};
    SimulatedMachine machine{{.noise = Noise::normal, .slowdowns = {100, 0.03}}, random};
    play_until_decided(machine, three_percent(), {.stop_at_failure = is_gate});
    EXPECT_EQ(machine.head().cases.at(horde(0)).lockstep.size(), 3U);
    EXPECT_EQ(machine.head().cases.at(horde(1)).lockstep.size(), is_gate ? 3U : 80U);
  }
}

TEST(Sequential, AHurrySavesRoundsAndSeldomLeavesASmallerFailureOpen) {
  std::mt19937 random{1};
  std::map<bool, std::size_t> harmless_rounds, found;
  for (int gate = 0; gate < 100; ++gate) {
    for (const bool hurries : {true, false}) {
      SimulatedMachine machine{{.noise = Noise::normal, .slowdowns = {100, 0.09, 0}}, random};
      play_until_decided(machine, three_percent(), {.hurries_after_failure = hurries});
      harmless_rounds[hurries] += machine.rounds_played(horde(2), Pace::lockstep);
      const auto changes = judge(machine.base(), machine.head(), three_percent());
      const Verdict smaller = std::ranges::find(changes, horde(1), &Change::subject)->verdict;
      EXPECT_NE(smaller, Verdict::pass);
      found[hurries] += smaller == Verdict::fail ? 1 : 0;
    }
  }
  EXPECT_EQ(found[false], 100U);
  EXPECT_GE(found[true], 95U);
  EXPECT_LT(2 * harmless_rounds[true], harmless_rounds[false]);
}

TEST(Sequential, OnlyTheQuestionPlaysOn) {
  std::mt19937 random{1};
  SimulatedMachine machine{{.noise = Noise::normal, .slowdowns = {0.03, 0.03}}, random};
  const auto is_question = [](const Change& change) { return change.subject == horde(1); };
  play_until_decided(machine, three_percent(), {.is_question = is_question});
  EXPECT_EQ(machine.rounds_played(horde(0), Pace::lockstep), 3U);
  EXPECT_GT(machine.rounds_played(horde(1), Pace::lockstep), 3U);
}

TEST(Calibration, FindsTheNoiseAndTheRoundsThatItPromisesAreEnough) {
  std::mt19937 random{1};
  SimulatedMachine machine{{.noise = Noise::normal, .slowdowns = {0}}, random};
  play_until_decided(machine, {}, {200, 200});
  const Sensitivity found = calibrate(machine.base(), machine.head(), three_percent()).at(0);
  EXPECT_NEAR(found.round_error, 0.02 * std::numbers::sqrt2, 0.003);
  EXPECT_GT(found.tightest.at(0), found.tightest.at(1));

  const StoppingRule promised{.max_rounds = found.rounds_needed.value()};
  EXPECT_LE(promised.max_rounds, 30U);
  EXPECT_GE(rate_of(Verdict::pass, Noise::normal, {0}, 400, promised), 0.93);
  EXPECT_GE(rate_of(Verdict::fail, Noise::normal, {0.06}, 400, promised), 0.93);
}

}  // namespace
}  // namespace perfd
