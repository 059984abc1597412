// Holds every statistic and every kind of budget to the stated error rates, and to having power.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "perfd/model/samples.hpp"
#include "perfd/verdict/judge.hpp"
#include "tests/support/runs.hpp"
#include "tests/support/simulated_machine.hpp"

namespace perfd {
namespace {

/// The ways to say "at most 3% worse than the base".
enum class Wording { fraction, amount, limit, limit_that_the_base_breaks };

using Watched = std::tuple<const char*, Wording>;

class EveryBudget : public testing::TestWithParam<Watched> {
 protected:
  static Metric metric() {
    const std::string name = std::get<const char*>(GetParam());
    return Metric::parse(name, name.starts_with("scope_ms") ? "ai" : "",
                         {{"fps", {"fps", Better::higher, Measured::time}}});
  }

  static Simulation slower_by(double slowdown) {
    return {.slowdowns = std::vector(metric().is_per_ladder() ? 2 : 1, slowdown), .frames = 9};
  }

  /// As so many rounds find it that their error is a hundredth of the budget.
  static double true_base() {
    std::mt19937 random{2};
    SimulatedMachine machine{slower_by(0), random};
    for (int round = 0; round < 4000; ++round) machine.play(machine.cases(), Pace::alone);
    return Samples{machine.base(), cases_of(machine.base()), Pace::alone}.typical(metric());
  }

  static Budget budget() {
    using enum Budget::Kind;
    const bool rises = metric().quantity.better == Better::lower;
    const Budget::Kind change = rises ? max_increase : max_decrease, level = rises ? max : min;
    switch (std::get<Wording>(GetParam())) {
      case Wording::fraction:
        return {metric(), change, 0.03, true};
      case Wording::amount:
        return {metric(), change, 0.03 * true_base()};
      case Wording::limit:
        return {metric(), level, (rises ? 1.03 : 0.97) * true_base()};
      default:
        return {metric(), level, (rises ? 0.5 : 2) * true_base()};
    }
  }
};

INSTANTIATE_TEST_SUITE_P(
    Simulated, EveryBudget,
    testing::Combine(testing::Values("frame_ms.median", "frame_ms.mean", "frame_ms.p95",
                                     "frame_ms.p99", "frame_ms.max", "fps.median", "fps.mean",
                                     "scope_ms.mean", "allocations.mean", "setup_ms", "peak_rss_kb",
                                     "marginal_us"),
                     testing::Values(Wording::fraction, Wording::amount, Wording::limit,
                                     Wording::limit_that_the_base_breaks)));

TEST_P(EveryBudget, IsSeldomWrongAndSeldomUndecided) {
  const std::vector budgets{budget()};
  EXPECT_LE(share_of_gates(Verdict::fail, slower_by(0.015), budgets, 200), 0.01);
  EXPECT_LE(share_of_gates(Verdict::pass, slower_by(0.0315), budgets, 200), 0.05);
  EXPECT_GE(share_of_gates(Verdict::pass, slower_by(0), budgets, 100), 0.95);
  EXPECT_GE(share_of_gates(Verdict::fail, slower_by(0.06), budgets, 100), 0.95);
}

TEST(SimulatedLimit, OneThatTheBaseJustMeetsIsSeldomWaived) {
  const auto list = budgets("metric = 'frame_ms.median'\nmax = 1.001");
  EXPECT_LE(share_of_gates(Verdict::pass, {.slowdowns = {0.01}}, list, 400), 0.05);
  EXPECT_GE(share_of_gates(Verdict::fail, {.slowdowns = {0.06}}, list, 100), 0.95);
}

TEST(SimulatedCounter, OneThatIsTwoOrThreeByChanceSeldomFailsIdenticalBuilds) {
  for (const char* limit : {"max_increase = '10%'", "max_increase = 0", "max = 2.9"}) {
    const auto list = budgets(fmt::format("metric = 'flicker.mean'\n{}", limit));
    for (const double flicker : {0.5, 0.2, 0.05}) {
      for (const std::size_t cases : {1, 12}) {
        const Simulation identical{.slowdowns = std::vector(cases, 0.0), .flicker = flicker};
        EXPECT_LE(share_of_gates(Verdict::fail, identical, list, 300, {.max_rounds = 12}), 0.01)
            << limit << ", " << flicker << ", " << cases;
      }
    }
  }
}

TEST(SimulatedCounter, OneThatFlickersWildlySeldomFailsIdenticalBuilds) {
  const auto list = budgets("metric = 'spike.mean'\nmax_increase = '10%'");
  EXPECT_LE(share_of_gates(Verdict::fail, {.slowdowns = {0}, .flicker = 0.5}, list, 1000,
                           {.max_rounds = 12, .stop_at_failure = true}),
            0.01);
}

TEST(SimulatedCounter, OneThatFlickersStillFailsWhenItGrows) {
  const auto list = budgets("metric = 'flicker.mean'\nmax_increase = '10%'");
  EXPECT_GE(share_of_gates(Verdict::fail, {.slowdowns = {0.5}, .flicker = 0.5}, list, 200), 0.95);
  EXPECT_LE(share_of_gates(Verdict::pass, {.slowdowns = {0.11}, .flicker = 0.5}, list, 400), 0.05);
}

TEST(SimulatedRunsMadeApart, DriftNeitherFailsNorClearsAHead) {
  const auto list = budgets("metric = 'frame_ms.median'\nmax_increase = '20%'");
  const auto share = [&](Verdict verdict, double slowdown) {
    std::mt19937 random{1};
    double count = 0;
    for (int pair = 0; pair < 200; ++pair) {
      SimulatedMachine machine{{.slowdowns = {slowdown}, .plays_alone = true}, random};
      machine.be_unpaired();
      play_until_decided(machine, {}, {.min_rounds = 5});
      if (worst_of(judge(machine.base(), machine.head(), list)) == verdict) ++count;
    }
    return count / 200;
  };
  // The machine itself was 8% slower, or faster, on the head's day.
  EXPECT_LE(share(Verdict::fail, 1.1 * 1.08 - 1), 0.01);
  EXPECT_LE(share(Verdict::pass, 1.21 / 1.08 - 1), 0.05);
  EXPECT_GE(share(Verdict::pass, 0), 0.95);
  EXPECT_GE(share(Verdict::fail, 0.4), 0.95);
}

}  // namespace
}  // namespace perfd
