#include "perfd/report/phrases.hpp"

#include "perfd/explain/compare.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/runs.hpp"

namespace perfd {
namespace {

const std::string frame_budget = "metric = 'frame_ms.median'\nmax_increase = '3%'\n";

/// With frames of 4.5 ms, and these values in another channel.
perfd::Run with_channel(const std::string& name, const std::vector<double>& values) {
  std::vector<Round> rounds;
  rounds.reserve(values.size());
  for (const double value : values)
    rounds.push_back(flat_round({{"frame_ms", 4.5}, {name, value}}));
  return paired_run(rounds);
}

std::string outcome_of(const Comparison& comparison, const std::string& metric) {
  return describe_columns(change_in(comparison, metric)).front();
}

TEST(Phrases, WhatTooFewRoundsCannotTellIsNotCalledTheSame) {
  const Comparison comparison = compare(with_channel("gc_ms", {1, 1.1, 1}),
                                        with_channel("gc_ms", {1, 60, 4}), budgets(frame_budget));
  EXPECT_EQ(outcome_of(comparison, "gc_ms.mean"), "unclear");
  EXPECT_EQ(outcome_of(comparison, "frame_ms.max"), "same");
}

TEST(Phrases, ACounterThatBarelyFellIsNotListedAsBetter) {
  const Comparison comparison =
      compare(with_channel("fragments", std::vector(5, 100'000.0)),
              with_channel("fragments", std::vector(5, 99'990.0)), budgets(frame_budget));
  EXPECT_TRUE(notable_changes(comparison).empty());
  EXPECT_EQ(describe_columns(change_in(comparison, "fragments.mean")).at(5), "-0.01%");
}

TEST(Phrases, AChangeThatABudgetIgnoresIsNotListedForAnyStatistic) {
  const Comparison comparison =
      compare(with_channel("update_ms", {0.01, 0.01}), with_channel("update_ms", {0.04, 0.04}),
              budgets("metric = 'update_ms.median'\nmax_increase = '10%'\nignore_below_ms = 0.05"));
  EXPECT_TRUE(notable_changes(comparison).empty());
  EXPECT_EQ(headline(comparison), "No budget is broken.");
}

TEST(Phrases, APassDoesNotHideALimitThatBothSidesBreak) {
  const perfd::Run both = with_channel("draw_calls", {30, 30});
  EXPECT_TRUE(
      contains(headline(compare(both, both, budgets("metric = 'draw_calls.max'\nmax = 24"))),
               "No budget is newly broken (draw_calls.max in "));
}

TEST(Phrases, AnUndecidedReportLeadsWithALossHoweverLargeAGain) {
  perfd::Run base = paired_run(rounds_at({8, 8.1, 8}));
  perfd::Run head = paired_run(rounds_at({2, 9, 4}));
  EXPECT_TRUE(contains(headline(compare(base, head, budgets(frame_budget))),
                       "frame_ms.median is not shown to be within its budget of +3%"));
  add_case(base, horde(1000), rounds_at({8, 8.1, 8}), Pace::lockstep);
  add_case(head, horde(1000), rounds_at({8, 8.9, 8.4}), Pace::lockstep);
  EXPECT_TRUE(headline(compare(base, head, budgets(frame_budget))).starts_with("In horde/1000"));
}

TEST(Phrases, BesideAFailureOnlyUndecidedChecksThatLookHarmfulGetARow) {
  perfd::Run base = paired_run(rounds_at({8, 8.1, 8})), head = paired_run(rounds_at({7, 9, 8}));
  const auto add = [&](int entities, const std::vector<double>& frames_ms) {
    add_case(base, horde(entities), rounds_at({8, 8.1, 8}), Pace::lockstep);
    add_case(head, horde(entities), rounds_at(frames_ms), Pace::lockstep);
    const Comparison comparison = compare(base, head, budgets(frame_budget));
    return std::ranges::count_if(notable_changes(comparison),
                                 [](const Change* one) { return one->budget.has_value(); });
  };
  EXPECT_EQ(add(1000, {8, 8.9, 8.4}), 2);
  EXPECT_EQ(add(10000, {16, 16.2, 16}), 2);
}

TEST(Phrases, APassNamesALossThatIsLargerThanItsGain) {
  perfd::Run base = paired_run(rounds_at({10.5, 10.5})),
             head = paired_run(rounds_at({10.35, 10.35}));
  add_case(base, horde(1000), rounds_at({10.5, 10.5}), Pace::lockstep);
  add_case(head, horde(1000), rounds_at({10.8, 10.8}), Pace::lockstep);
  EXPECT_TRUE(headline(compare(base, head, budgets(frame_budget)))
                  .starts_with("No budget is broken, though in horde/1000"));
}

TEST(Phrases, AFailureWhoseIntervalStraddlesTheBudgetSaysWhy) {
  const auto reason = [](double scatter) {
    const perfd::Run base = paired_run(rounds_at(std::vector(4, 10.0)));
    const perfd::Run head = paired_run(rounds_at({10.4 - scatter, 10.4 + scatter, 10.4, 10.4}));
    const Change change = compare(base, head, budgets(frame_budget)).changes.at(0);
    EXPECT_EQ(change.verdict, Verdict::fail);
    return describe_columns(change).back();
  };
  EXPECT_TRUE(contains(reason(0.035), "surely past half the budget"));
  EXPECT_EQ(reason(0.001), "");
}

}  // namespace
}  // namespace perfd
