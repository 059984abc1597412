// Holds the rule to its stated error rates on simulated machines. The generator is seeded and the
// distributions are our own, so every platform draws the same numbers.
#include "perfd/verdict/sequential.hpp"

#include <cmath>
#include <numbers>
#include <random>

#include <gtest/gtest.h>

#include "perfd/model/shards.hpp"
#include "perfd/verdict/calibration.hpp"
#include "perfd/verdict/judge.hpp"
#include "tests/support/runs.hpp"

namespace perfd {
namespace {

enum class Noise {
  normal,
  /// Student's t with two degrees of freedom, which has no variance.
  heavy_tailed,
  /// One process in ten is 50% slower, on either side.
  outliers,
  /// The machine wanders by tens of percent, and goes on wandering within a round.
  drifting,
};

class SimulatedMachine final : public RoundSource {
 public:
  /// `slowdowns` has the head's true change in each case.
  SimulatedMachine(Noise noise, std::vector<double> slowdowns, std::mt19937& random)
      : noise_{noise}, slowdowns_{std::move(slowdowns)}, random_{random} {
    base_.pairing = head_.pairing = "simulated";
  }

  void be_shard(Shard shard) { base_.shard = head_.shard = shard; }

  const Run& base() const override { return base_; }
  const Run& head() const override { return head_; }
  bool out_of_time() const override { return false; }

  void play(const CaseFilter& wanted, Pace pace, std::size_t) override {
    for (std::size_t index = 0; index < slowdowns_.size(); ++index) {
      // Each is a ladder of its own, of which a shard plays every so many.
      const Case subject =
          head_.shard.of > 1
              ? Case{"horde", {static_cast<int>(index) * head_.shard.of + head_.shard.number, 1}}
              : horde(static_cast<int>(index));
      if (!wanted(subject)) continue;
      for (Run* side : {&base_, &head_}) {
        const double work = side == &head_ ? 1 + slowdowns_[index] : 1;
        side->cases[subject].at(pace).push_back({{{"frame_ms", {work * std::exp(next_noise())}}}});
      }
    }
  }

 private:
  double uniform() { return (static_cast<double>(random_()) + 0.5) / 4294967296.0; }
  double normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

  double next_noise() {
    if (noise_ == Noise::heavy_tailed) {
      const double u = uniform();
      return 0.01 * (2 * u - 1) / std::sqrt(2 * u * (1 - u));
    }
    const double own = 0.02 * normal();
    if (noise_ == Noise::outliers) return own + (uniform() < 0.1 ? std::log(1.5) : 0);
    if (noise_ == Noise::drifting) return own + (level_ += 0.015 * normal());
    return own;
  }

  Noise noise_;
  std::vector<double> slowdowns_;
  std::mt19937& random_;
  double level_ = 0;
  Run base_, head_;
};

const std::vector<Budget>& three_percent() {
  static const auto list = budgets("metric = 'frame_ms.median'\nmax_increase = '3%'");
  return list;
}

/// The share of gates that end in `verdict`.
double rate_of(Verdict verdict, Noise noise, const std::vector<double>& slowdowns, int gates,
               const StoppingRule& rule = {.stop_at_failure = true}) {
  std::mt19937 random{1};
  double count = 0;
  for (int gate = 0; gate < gates; ++gate) {
    SimulatedMachine machine{noise, slowdowns, random};
    play_until_decided(machine, three_percent(), rule);
    if (worst_of(judge(machine.base(), machine.head(), three_percent())) == verdict) ++count;
  }
  return count / gates;
}

std::vector<double> six_cases(double slowdown) {
  return std::vector<double>(6, slowdown);
}

class ErrorRates : public testing::TestWithParam<Noise> {};

INSTANTIATE_TEST_SUITE_P(Simulated, ErrorRates,
                         testing::Values(Noise::normal, Noise::heavy_tailed, Noise::outliers,
                                         Noise::drifting));

TEST_P(ErrorRates, HalfTheBudgetEverywhereFailsAtMostOnePercentOfGates) {
  EXPECT_LE(rate_of(Verdict::fail, GetParam(), six_cases(0.015), 500), 0.01);
}

TEST_P(ErrorRates, ShardsFailNoMoreOftenAndKeepTheirVerdictsOnceJoined) {
  constexpr int gates = 500, shards = 6;
  std::mt19937 random{1};
  int failures = 0;
  for (int gate = 0; gate < gates; ++gate) {
    perfd::Run base, head;
    Verdict worst = Verdict::pass;
    for (int number = 1; number <= shards; ++number) {
      SimulatedMachine machine{GetParam(), {0.015}, random};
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

TEST_P(ErrorRates, ACaseJustPastItsBudgetPassesAtMostFivePercentOfGates) {
  EXPECT_LE(rate_of(Verdict::pass, GetParam(), {0.0301}, 500), 0.05);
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
    SimulatedMachine machine{Noise::normal, {100, 0.03}, random};
    play_until_decided(machine, three_percent(), {.stop_at_failure = is_gate});
    EXPECT_EQ(machine.head().cases.at(horde(0)).lockstep.size(), 3U);
    EXPECT_EQ(machine.head().cases.at(horde(1)).lockstep.size(), is_gate ? 3U : 80U);
  }
}

TEST(Calibration, FindsTheNoiseAndTheRoundsThatItPromisesAreEnough) {
  std::mt19937 random{1};
  SimulatedMachine machine{Noise::normal, {0}, random};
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
