#include "perfd/explain/compare.hpp"

#include <random>

#include "tests/support/checks.hpp"
#include "tests/support/runs.hpp"

namespace perfd {
namespace {

const std::string median_within_3 = "metric = 'frame_ms.median'\nmax_increase = '3%'";

Change judge_times(Run (*make)(std::vector<Round>), const std::vector<double>& base,
                   const std::vector<double>& head, const std::string& budget = median_within_3) {
  return compare(make(rounds_at(base)), make(rounds_at(head)), budgets(budget)).changes.at(0);
}

Change judge_counter(double base, double head, const std::string& limit, std::size_t rounds = 5) {
  const auto run = [&](double calls) {
    return stored_run(std::vector(rounds, flat_round({{"frame_ms", 1}, {"draw_calls", calls}})));
  };
  return change_in(compare(run(base), run(head), budgets("metric = 'draw_calls.max'\n" + limit)),
                   "draw_calls.max");
}

TEST(Compare, PairingCancelsWhatTheMachineDidToBothSides) {
  const std::vector<double> base{4, 9, 5, 12, 6};
  EXPECT_EQ(judge_times(paired_run, base, {4.001, 9, 5.002, 11.99, 6}).verdict, Verdict::pass);
  const Change slower = judge_times(paired_run, base, {4.4, 9.91, 5.5, 13.19, 6.6});
  EXPECT_EQ(slower.verdict, Verdict::fail);
  EXPECT_NEAR(*slower.relative(slower.delta), 0.1, 0.001);
}

TEST(Compare, OneRoundOfTimesIsInconclusiveWhateverItShows) {
  for (const auto make : {paired_run, stored_run}) {
    EXPECT_EQ(judge_times(make, {16}, {16}).verdict, Verdict::inconclusive);
    EXPECT_EQ(judge_times(make, {16}, {160}).verdict, Verdict::inconclusive);
  }
}

TEST(Compare, TiedSamplesAreDecidedAtTheLimitItself) {
  for (const auto make : {paired_run, stored_run}) {
    const std::vector base(3, 4.5);
    EXPECT_EQ(judge_times(make, base, base).verdict, Verdict::pass);
    EXPECT_EQ(judge_times(make, base, std::vector(3, 4.635)).verdict, Verdict::pass);
    EXPECT_EQ(judge_times(make, base, std::vector(3, 4.64)).verdict, Verdict::fail);
  }
}

TEST(Compare, AClockOfWholeMillisecondsMayAgreeByChance) {
  EXPECT_EQ(judge_times(paired_run, {4, 4, 4}, {5, 5, 5}).verdict, Verdict::inconclusive);
  EXPECT_EQ(judge_times(paired_run, {4, 4, 4}, {8, 8, 8}).verdict, Verdict::fail);
  EXPECT_EQ(judge_times(paired_run, std::vector(8, 4.0), std::vector(8, 5.0)).verdict,
            Verdict::fail);
}

TEST(Compare, ABudgetHoldsTheStatisticThatItNames) {
  // Frames of 1 to 100 ms. Most keep their time, while the median moves with the middle ones.
  const auto ramp = [](double middle) {
    std::vector<Round> rounds(3);
    for (double jitter = 1; Round & round : rounds) {
      jitter += 0.001 * middle;
      for (int ms = 1; ms <= 100; ++ms)
        round.channels["frame_ms"].push_back(ms * jitter * (ms >= 30 && ms <= 70 ? middle : 1));
    }
    return paired_run(rounds);
  };
  const Change change = compare(ramp(1), ramp(2), budgets(median_within_3)).changes.at(0);
  EXPECT_EQ(change.verdict, Verdict::fail);
  EXPECT_NEAR(change.base.value(), 50.6, 0.1);
  EXPECT_NEAR(change.head.value(), 81, 1);
}

TEST(Compare, WorkThatComesAtRandomInBothBuildsIsNotTakenForTheMachinesNoise) {
  std::mt19937 random{1};
  const auto heavy_in = [&](double share) {
    std::vector<Round> rounds(12);
    for (Round& round : rounds) {
      for (int frame = 0; frame < 200; ++frame) {
        const bool is_heavy = std::bernoulli_distribution{share}(random);
        round.channels["frame_ms"].push_back((is_heavy ? 6 : 4) + frame / 2000.0);
      }
    }
    return paired_run(rounds);
  };
  const auto base = heavy_in(0.35);
  const Change change = compare(base, heavy_in(0.6), budgets(median_within_3)).changes.at(0);
  EXPECT_EQ(change.verdict, Verdict::fail);
  EXPECT_NEAR(change.head.value(), 6, 0.1);
}

TEST(Compare, WhatComesOfBeingLaunchedSecondIsNoNoise) {
  const auto verdict = [](double slowdown) {
    std::vector<Round> head = rounds_at({4.2, 3.8, 4.21, 3.81, 4.19, 3.8, 4.2});
    for (bool is_second = false; Round & round : head) {
      for (double& ms : round.channels["frame_ms"]) ms *= 1 + slowdown;
      round.launched_second = is_second = !is_second;
      round.played_ms = 40;
    }
    return compare(paired_run(rounds_at(std::vector(7, 4.0))), paired_run(head),
                   budgets(median_within_3))
        .verdict;
  };
  EXPECT_EQ(verdict(0.025), Verdict::pass);
  EXPECT_EQ(verdict(0.04), Verdict::fail);
}

TEST(Compare, ATinyIncreaseCanBeIgnored) {
  const std::string budget = median_within_3 + "\nignore_below_ms = 0.05";
  EXPECT_EQ(judge_times(paired_run, {0.1, 0.1}, {0.14, 0.14}, budget).verdict, Verdict::pass);
  EXPECT_EQ(judge_times(paired_run, {0.1, 0.1}, {0.16, 0.16}, budget).verdict, Verdict::fail);
}

TEST(Compare, TheMeanSeesHitchesThatTheMedianDoesNot) {
  std::vector<Round> hitching = rounds_at({4, 4, 4});
  for (Round& round : hitching) round.channels["frame_ms"][3] = 16;
  const Comparison comparison = compare(
      paired_run(rounds_at({4, 4, 4})), paired_run(hitching),
      budgets(median_within_3 + "\n[[budgets]]\nmetric = 'frame_ms.mean'\nmax_increase = '10%'"));
  EXPECT_EQ(change_in(comparison, "frame_ms.median").verdict, Verdict::pass);
  EXPECT_EQ(change_in(comparison, "frame_ms.mean").verdict, Verdict::fail);
}

TEST(Compare, RunsMadeApartFailAndPassOnlyBeyondTheirDrift) {
  const std::vector<double> base{4, 4.01, 3.99, 4, 4.02};
  EXPECT_EQ(judge_times(stored_run, base, {4.3, 4.31, 4.29, 4.3, 4.32}).verdict,
            Verdict::inconclusive);
  EXPECT_EQ(judge_times(stored_run, base, {5, 5.01, 4.99, 5, 5.02}).verdict, Verdict::fail);
  const std::vector<double> same{4.01, 4, 4.02, 3.99, 4};
  EXPECT_EQ(judge_times(stored_run, base, same).verdict, Verdict::inconclusive);
  EXPECT_EQ(judge_times(stored_run, base, same, "metric = 'frame_ms.median'\nmax_increase = '15%'")
                .verdict,
            Verdict::pass);
}

TEST(Compare, ARunThatWaitedForTheCpuIsNotBlamedForIt) {
  std::vector<Round> crowded = rounds_at({8, 8.02, 7.98, 8, 8.04});
  for (Round& round : crowded) round.cpu_wait_ms = 40;
  EXPECT_EQ(compare(stored_run(rounds_at({4, 4.01, 3.99, 4, 4.02})), stored_run(crowded),
                    budgets(median_within_3))
                .verdict,
            Verdict::inconclusive);
}

TEST(Compare, ABaseThatWaitedForTheCpuCannotClearAHead) {
  std::vector<Round> crowded = rounds_at({8, 8.02, 7.98});
  for (Round& round : crowded) round.cpu_wait_ms = 40;
  EXPECT_EQ(
      compare(stored_run(crowded), stored_run(rounds_at({6, 6.01, 5.99})), budgets(median_within_3))
          .verdict,
      Verdict::inconclusive);
}

TEST(Compare, FramesPlayedInTurnsAreNoBaselineForFramesPlayedAlone) {
  EXPECT_EQ(compare(paired_run(rounds_at({4, 4})), stored_run(rounds_at({4, 4})),
                    budgets(median_within_3))
                .verdict,
            Verdict::inconclusive);
}

TEST(Compare, FramesPlayedOnOneCoreAreNoBaselineForFramesPlayedOnAll) {
  perfd::Run base;
  add_case(base, horde(), rounds_at({8.5, 8.5}), Pace::one_core);
  EXPECT_EQ(compare(base, paired_run(rounds_at({4.5, 4.5})), budgets(median_within_3)).verdict,
            Verdict::inconclusive);
}

TEST(Compare, AScopeThatOnlySeveralCoresEnterIsJudgedOnThem) {
  const auto waiting = [](double ms) {
    perfd::Run run = paired_run(std::vector(3, flat_round({{"frame_ms", 4.5}}, {{"wait", ms}})));
    add_case(run, horde(), rounds_at({4.5, 4.5, 4.5}), Pace::one_core);
    return run;
  };
  const auto list = budgets("scope = 'wait'\nmetric = 'scope_ms.mean'\nmax_increase = '3%'");
  EXPECT_EQ(compare(waiting(0.5), waiting(0.55), list).verdict, Verdict::fail);
}

TEST(Compare, APassOnOneCoreWaitsForAllToRuleOutALargeLoss) {
  const auto run = [](const std::vector<double>& on_all) {
    perfd::Run made = paired_run(rounds_at(on_all));
    add_case(made, horde(), rounds_at({4.5, 4.5, 4.5}), Pace::one_core);
    return made;
  };
  const Change change =
      compare(run({4.5, 4.5, 4.5}), run({3, 4.5, 6.5}), budgets(median_within_3)).changes.at(0);
  EXPECT_EQ(change.verdict, Verdict::inconclusive);
  EXPECT_EQ(change.wants, Pace::lockstep);
}

TEST(Compare, ALimitFailsOnlyAHeadThatSurelyBreaksIt) {
  const std::string limit = "metric = 'frame_ms.median'\nmax = 10";
  EXPECT_EQ(judge_times(stored_run, {9.9, 9.91, 9.89}, {10.3, 10.31, 10.29}, limit).verdict,
            Verdict::inconclusive);

  perfd::Run base = paired_run(rounds_at({9, 9, 9}));
  perfd::Run head = paired_run(rounds_at({9.6, 9.6, 9.6}));
  add_case(base, horde(), rounds_at({9, 14, 9.1}));
  add_case(head, horde(), rounds_at({9.6, 9.7, 12}));
  EXPECT_EQ(compare(base, head, budgets(limit)).changes.at(0).wants, Pace::alone);
}

TEST(Compare, APhaseCanBeBudgetedAsAScopeAndAnIdleBudgetIsNamed) {
  const perfd::Run run =
      stored_run(std::vector<Round>(2, flat_round({{"frame_ms", 3}, {"update_ms", 2}})));
  const Comparison comparison = compare(
      run, run,
      budgets("scope = 'update'\nmetric = 'scope_ms.max'\nmax = 5\n[[budgets]]\nentities = 7\n" +
              median_within_3));
  EXPECT_EQ(change_in(comparison, "update scope_ms.max").head, 2);
  EXPECT_TRUE(contains(comparison.warnings.at(0), "perf.toml:7"));
}

TEST(Compare, OneExtraDrawCallIsAFactAfterFiveRounds) {
  EXPECT_EQ(judge_counter(9, 10, "max_increase = 0", 4).verdict, Verdict::inconclusive);
  EXPECT_EQ(judge_counter(9, 9, "max_increase = 0").verdict, Verdict::pass);
  const Change change = judge_counter(9, 10, "max_increase = 0");
  EXPECT_EQ(change.verdict, Verdict::fail);
  EXPECT_TRUE(change.exact);
}

TEST(Compare, AZeroBaselineIsUnchangedOrAnAbsoluteChange) {
  const Change same = judge_counter(0, 0, "max_increase = '3%'");
  EXPECT_EQ(same.verdict, Verdict::pass);
  EXPECT_EQ(same.relative(same.delta), 0);
  const Change grown = judge_counter(0, 3, "max_increase = '3%'");
  EXPECT_EQ(grown.verdict, Verdict::fail);
  EXPECT_EQ(grown.delta, 3);
  EXPECT_EQ(grown.relative(grown.delta), std::nullopt);
}

TEST(Compare, ALimitThatTheBaseBreaksWarnsUnlessTheHeadIsWorse) {
  EXPECT_EQ(judge_counter(20, 24, "max = 24").verdict, Verdict::pass);
  EXPECT_EQ(judge_counter(20, 25, "max = 24").verdict, Verdict::fail);
  const Change inherited = judge_counter(30, 30, "max = 24");
  EXPECT_EQ(inherited.verdict, Verdict::pass);
  EXPECT_TRUE(contains(inherited.note, "already breaks"));
  EXPECT_EQ(judge_counter(30, 31, "max = 24").verdict, Verdict::fail);
  EXPECT_EQ(judge_counter(5, 5, "min = 10").verdict, Verdict::pass);
  EXPECT_EQ(judge_counter(5, 4, "min = 10").verdict, Verdict::fail);
}

TEST(Compare, ALimitOnTimeHasThreeVerdictsAndNeedsABuildPlayingAlone) {
  const std::string limit = "metric = 'frame_ms.median'\nmax = 10";
  const auto alone = [&](const std::vector<double>& head) {
    return judge_times(stored_run, {5, 5, 5}, head, limit).verdict;
  };
  EXPECT_EQ(alone({8, 8.1, 7.9}), Verdict::pass);
  EXPECT_EQ(alone({9, 11, 10.5}), Verdict::inconclusive);
  EXPECT_EQ(alone({12, 12.1, 11.9}), Verdict::fail);
  EXPECT_EQ(judge_times(paired_run, {5, 5, 5}, {5, 5, 5}, limit).wants, Pace::alone);
}

TEST(Compare, ALimitIsWaivedOnlyForABaseThatSurelyBreaksIt) {
  const std::string limit = "metric = 'frame_ms.median'\nmax = 16.7";
  const perfd::Run head = stored_run(rounds_at({18.1, 18.1, 18.1}));
  const std::vector<Round> slow = rounds_at({21.1, 21.1, 21.1});
  EXPECT_EQ(compare(stored_run(slow), head, budgets(limit)).verdict, Verdict::pass);
  // Alone, this base might have been inside the limit.
  EXPECT_EQ(compare(paired_run(slow), head, budgets(limit)).verdict, Verdict::inconclusive);
}

TEST(Compare, TheDriftOfALimitIsAShareOfTheHead) {
  const std::string limit = "metric = 'frame_ms.median'\nmax = 16.7";
  for (const double base : {3.5, 15.5, 50.5}) {
    const std::vector before{base, base + 0.01, base - 0.01};
    EXPECT_EQ(judge_times(stored_run, before, {14, 14.01, 13.99}, limit).verdict, Verdict::pass);
    if (base > 16.7) continue;
    EXPECT_EQ(judge_times(stored_run, before, {16.1, 16.11, 16.09}, limit).verdict,
              Verdict::inconclusive);
  }
}

TEST(Compare, ACaseWhoseMemoryARunLacksIsInconclusive) {
  const auto run = [](std::optional<double> second_kb) {
    std::vector rounds(5, flat_round({{"frame_ms", 1}}));
    for (Round& round : rounds) round.peak_rss_kb = 9000;
    perfd::Run made = stored_run(rounds);
    for (Round& round : rounds) round.peak_rss_kb = second_kb;
    add_case(made, horde(1000), rounds);
    return made;
  };
  const auto rise = budgets("metric = 'peak_rss_kb'\nmax_increase = 100");
  const auto limit = budgets("metric = 'peak_rss_kb'\nmax = 10000");
  EXPECT_EQ(compare(run(9000), run(9000), rise).verdict, Verdict::pass);
  EXPECT_EQ(compare(run({}), run(9000), limit).verdict, Verdict::pass);
  EXPECT_EQ(compare(run({}), run(9000), rise).verdict, Verdict::inconclusive);
  for (const auto& list : {rise, limit}) {
    EXPECT_EQ(compare(run({}), run({}), list).verdict, Verdict::inconclusive);
    EXPECT_EQ(compare(run(9000), run({}), list).verdict, Verdict::inconclusive);
  }
}

TEST(Compare, ALadderThatStopsBeingSmoothFails) {
  perfd::Run base = stored_run(rounds_at({5, 5}));
  perfd::Run head = base;
  add_case(base, horde(1000), rounds_at({15, 15.01}));
  add_case(head, horde(1000), rounds_at({25, 25.01}));
  const auto smooth = budgets("metric = 'smooth_60_up_to'\nmin = 1000");
  EXPECT_EQ(compare(base, base, smooth).verdict, Verdict::pass);
  const Change change = compare(base, head, smooth).changes.at(0);
  EXPECT_EQ(change.verdict, Verdict::fail);
  EXPECT_EQ(change.head, 100);
}

TEST(Compare, CausesAreSelfTimesLargestFirst) {
  const auto run = [](double path, double draw) {
    const Round round =
        flat_round({{"frame_ms", 2 + path + draw}, {"update_ms", 2 + path}, {"draw_ms", draw}},
                   {{"update/ai", 1 + path}, {"update/ai/a/path", path}});
    return paired_run({round, round});
  };
  const Comparison comparison = compare(run(1, 1), run(3, 1.5), budgets(median_within_3));
  const std::vector<Cause> causes = comparison.changes.at(0).causes;
  ASSERT_EQ(causes.size(), 2U);
  EXPECT_EQ(causes[0].scope, "update/ai/a/path");
  EXPECT_DOUBLE_EQ(causes[0].delta_ms, 2);
  EXPECT_EQ(causes[1].scope, "draw");
  EXPECT_EQ(change_in(comparison, "update_ms.median").causes.size(), 1U);
}

TEST(Compare, AnAddedSceneIsListedAndARemovedOneDoesNotPass) {
  const perfd::Run without = stored_run(rounds_at({4, 4}));
  perfd::Run with = without;
  add_case(with, {"pause", {320, 180}}, rounds_at({90, 90}));
  const std::vector<std::string> pause{"pause at 320x180"};

  const Comparison added = compare(without, with, budgets(median_within_3));
  EXPECT_EQ(added.verdict, Verdict::pass);
  EXPECT_EQ(added.added, pause);
  EXPECT_EQ(compare(without, with, budgets("metric = 'frame_ms.max'\nmax = 20")).verdict,
            Verdict::fail);

  const Comparison removed = compare(with, without, budgets(median_within_3));
  EXPECT_EQ(removed.verdict, Verdict::fail);
  EXPECT_EQ(removed.removed, pause);
  EXPECT_EQ(compare(with, without, budgets(median_within_3 + "\nscene = 'horde'")).verdict,
            Verdict::pass);
}

TEST(Compare, ACaseThatTheHeadMerelyLeftOutIsInconclusive) {
  const perfd::Run head = stored_run(rounds_at({4, 4}));
  perfd::Run base = head;
  add_case(base, horde(1000), rounds_at({9, 9}));
  EXPECT_EQ(compare(base, head, budgets(median_within_3)).verdict, Verdict::inconclusive);
}

TEST(Compare, ABudgetedChannelThatVanishesFails) {
  const Comparison comparison =
      compare(stored_run({flat_round({{"frame_ms", 1}, {"draw_calls", 9}})}),
              stored_run(rounds_at({1})), budgets("metric = 'draw_calls.max'\nmax = 24"));
  EXPECT_EQ(comparison.verdict, Verdict::fail);
  EXPECT_EQ(comparison.removed, std::vector<std::string>{"channel draw_calls"});
}

TEST(Compare, AMistypedChannelOrScopeIsAnError) {
  const perfd::Run run = stored_run({flat_round({{"frame_ms", 1}}, {{"update/ai", 1}})});
  const auto error = [&](const char* budget) {
    return error_of([&] { compare(run, run, budgets(budget)); });
  };
  EXPECT_TRUE(contains(error("metric = 'frame_sm.max'\nmax = 1"), "try \"frame_ms\""));
  EXPECT_TRUE(contains(error("metric = 'scope_ms.max'\nscope = 'ai'\nmax = 1"), "\"update/ai\""));
  EXPECT_TRUE(contains(error("metric = 'frame_ms.max'\nsize = '1x1'\nmax = 1"), "no budget"));
}

TEST(Compare, ASmallerWindowIsNoWayToPass) {
  std::vector<Round> shrunk = rounds_at({1, 1});
  for (Round& round : shrunk) round.framebuffer = {160, 90};
  const Change change =
      compare(paired_run(rounds_at({4, 4})), paired_run(shrunk), budgets(median_within_3))
          .changes.at(0);
  EXPECT_EQ(change.verdict, Verdict::inconclusive);
  EXPECT_EQ(change.wants, std::nullopt);
  EXPECT_TRUE(contains(change.note, "160x90"));
}

TEST(Compare, WarnsWhenMachinesOrSettingsDiffer) {
  const perfd::Run base = stored_run(rounds_at({4, 4}));
  perfd::Run head = base;
  head.game.renderer = "another GPU";
  head.settings.seed = 2;
  const std::vector<std::string> warnings = compare(base, head, budgets(median_within_3)).warnings;
  ASSERT_EQ(warnings.size(), 2U);
  EXPECT_TRUE(contains(warnings[0], "machine"));
  EXPECT_TRUE(contains(warnings[1], "seed: 1 and 2"));
}

}  // namespace
}  // namespace perfd
