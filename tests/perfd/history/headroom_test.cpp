#include "perfd/history/headroom.hpp"

#include <gtest/gtest.h>

#include "tests/support/runs.hpp"

namespace perfd {
namespace {

class WorstCase : public testing::Test {
 protected:
  /// Each line is of a rung, from 1 up, and has the base's value and the newest.
  std::optional<Headroom> of(const std::string& limit,
                             const std::vector<std::pair<double, double>>& ends) {
    std::map<Case, Line> lines;
    int rung = 0;
    for (const auto& [base, head] : ends)
      lines[horde(++rung)] = {Point{base, base}, Point{head, head}};
    return least_headroom(budgets("metric = 'draw_calls.max'\n" + limit).front(), lines, standing,
                          [&](const CheckKey&) { return direct; });
  }
  static CheckKey check_of(int rung) { return {horde(rung), Metric::parse("draw_calls.max")}; }

  Standing standing;
  std::optional<DirectReading> direct;
};

TEST_F(WorstCase, GoesByStateAndThenByWhatIsUsed) {
  const auto worst = [&] { return of("max_increase = 10", {{0, 11}, {0, 30}, {0, 1}}).value(); };
  standing.checks_over = {check_of(1)};
  standing.checks_unknown = {check_of(2), check_of(3)};
  EXPECT_EQ(worst().subject, horde(1));
  EXPECT_EQ(worst().state, BudgetState::over);
  standing.checks_over.clear();
  EXPECT_EQ(worst().subject, horde(2));
  EXPECT_EQ(worst().state, BudgetState::unconfirmed);
}

TEST_F(WorstCase, WithNoRoomIsAtItsLimitButHidesNoOther) {
  EXPECT_EQ(of("max = 0", {{0, 0}})->used(), 1);
  EXPECT_EQ(of("max_increase = 0", {{9, 9}, {9, 8}})->used(), 1);
  EXPECT_EQ(of("max_increase = '10%'", {{100, 105}, {0, 0}})->subject, horde(1));
}

TEST_F(WorstCase, ThatAComparisonHasClearedTakesItsFigures) {
  direct = {.comparison = 7, .base = 50, .head = 51};
  const Headroom worst = of("max_increase = '10%'", {{100, 200}}).value();
  EXPECT_EQ(worst.state, BudgetState::within);
  EXPECT_EQ(worst.comparison, 7);
  EXPECT_EQ(worst.value, 51);
  EXPECT_EQ(worst.allowance.limit, 55);
}

TEST_F(WorstCase, ThatWasAcceptedOrHadNoBudgetCountsFromTheNewestResult) {
  for (const auto& compared : {std::optional<DirectReading>{}, {{7, 100, 200}}}) {
    direct = compared;
    const Headroom worst = of("max_increase = '10%'", {{100, 200}}).value();
    EXPECT_EQ(worst.state, BudgetState::within);
    EXPECT_TRUE(worst.counts_from_newest);
    EXPECT_EQ(worst.comparison, 0);
    EXPECT_EQ(worst.used(), 0);
  }
}

TEST_F(WorstCase, IsNotOnePastALimitThatALaterResultKeepsTo) {
  EXPECT_EQ(of("max = 10", {{0, 5}, {0, 20}})->subject, horde(1));
}

TEST_F(WorstCase, IsNotClearedWhileAStepIsUnknown) {
  standing.known_to = 3;
  EXPECT_EQ(of("max_increase = 1", {{0, 5}})->state, BudgetState::unconfirmed);
}

}  // namespace
}  // namespace perfd
