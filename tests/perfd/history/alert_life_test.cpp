#include "perfd/history/alert_life.hpp"

#include <gmock/gmock.h>

#include "tests/support/runs.hpp"

namespace perfd {
namespace {

using testing::ElementsAre;

/// Each test runs on a time that rose, and on a rate that fell, by 20 from 100.
class AlertLife : public testing::TestWithParam<Budget::Kind> {
 public:
  /// A comparison's finding, with its interval given as so much worse than the good commit.
  Change check(Verdict verdict, double least, double most) const {
    const double delta = budget.direction() * (least + most) / 2, reach = (most - least) / 2;
    return {.subject = horde(),
            .metric = budget.metric,
            .budget = budget,
            .verdict = verdict,
            .base = 100,
            .head = 100 + delta,
            .delta = delta,
            .delta_bounds = Interval{delta - reach, delta + reach}};
  }

  std::vector<std::size_t> fixed_among(const std::vector<double>& worse_by,
                                       std::optional<double> good = 100) const {
    Line since;
    for (const double amount : worse_by)
      since.emplace_back(Point{.steady = 100 + budget.direction() * amount});
    return seemingly_fixed(alert, {&budget, 1}, since.size(),
                           [&](const Change&) { return CheckHistory{good, since}; });
  }

  bool verify(const Change& now) { return resolve_if_fixed(alert, "fix", {&now, 1}); }

  Budget budget{.metric = Metric::parse("speed.median"),
                .kind = GetParam(),
                .limit = 0.03,
                .is_fraction = true};
  Alert alert{.branch = "topic", .landed_in = "culprit", .changes = {check(Verdict::fail, 18, 22)}};
};
INSTANTIATE_TEST_SUITE_P(EitherWay, AlertLife,
                         testing::Values(Budget::Kind::max_increase, Budget::Kind::max_decrease));

TEST_P(AlertLife, ItIsTriagedResolvedByAFixAndReopenedWithoutIt) {
  EXPECT_TRUE(triage(alert, {AlertState::acknowledged, "ci", "on it"}));
  EXPECT_FALSE(verify(check(Verdict::fail, 4, 6)));
  EXPECT_TRUE(verify(check(Verdict::pass, -1, 1)));
  EXPECT_EQ(std::tie(alert.state, alert.fixed_by), std::tuple(AlertState::resolved, "fix"));
  EXPECT_FALSE(triage(alert, {AlertState::accepted, "ci"}));

  reopen(alert, "main");
  EXPECT_EQ(std::tie(alert.state, alert.fixed_by, alert.branch),
            std::tuple(AlertState::open, "", "main"));
  EXPECT_TRUE(triage(alert, {AlertState::accepted, "ci"}));
  EXPECT_EQ(alert.note, "on it");
  EXPECT_FALSE(verify(check(Verdict::pass, -1, 1)));
}

TEST_P(AlertLife, AnInconclusiveCheckResolvesItOnlyIfOverHalfHasSurelyGone) {
  EXPECT_FALSE(verify(check(Verdict::inconclusive, -5, 11)));
  EXPECT_TRUE(verify(check(Verdict::inconclusive, -5, 9)));
}

TEST_P(AlertLife, ItsVerificationEndsEarlyOnlyOnACheckThatIsPlainlyMended) {
  const auto plays_on = [&](double least, double most, std::string_view note = "") {
    Change now = check(Verdict::inconclusive, least, most);
    now.allowed = 3;
    now.note = note;
    return is_question_for_fix(alert.changes, now);
  };
  EXPECT_FALSE(plays_on(-5, 5));
  EXPECT_TRUE(plays_on(-12, 12));
  EXPECT_TRUE(plays_on(6, 6));
  EXPECT_TRUE(plays_on(-5, 5, noisy_cores_note));
  EXPECT_TRUE(plays_on(-5, 5, "the head has not played alone"));
}

TEST_P(AlertLife, ALossThatOnlyAllCoresSawIsNotResolvedOnTheWordOfOne) {
  alert.changes[0].pace = Pace::lockstep;
  Change now = check(Verdict::inconclusive, -1, 1);
  now.pace = Pace::one_core;
  now.on_all_cores = {-0.25, 0.25};
  EXPECT_FALSE(verify(now));
  now.on_all_cores = {-0.09, 0.09};
  now.note = crowded_out_note;
  EXPECT_FALSE(verify(now));
  now.note.clear();
  EXPECT_TRUE(verify(now));
}

TEST_P(AlertLife, AnotherCasesFailureDoesNotKeepItOpen) {
  Change other = check(Verdict::fail, 18, 22);
  other.subject = horde(1000);
  const std::array changes{other, check(Verdict::pass, 0, 0)};
  EXPECT_TRUE(resolve_if_fixed(alert, "fix", changes));
}

TEST_P(AlertLife, AResultSeemsFixedWhenOverHalfHasGoneOrTheHistoryCannotTell) {
  EXPECT_THAT(fixed_among({20, 11, 9, 0, 25, -5}), ElementsAre(2, 3, 5));
  EXPECT_THAT(fixed_among({20, 20}, std::nullopt), ElementsAre(0, 1));
}

TEST_P(AlertLife, ACounterPastALimitThatWasAlreadyBrokenMustComeAllTheWayBack) {
  const bool rises = budget.direction() > 0;
  budget = {Metric::parse("draw_calls.max"), rises ? Budget::Kind::max : Budget::Kind::min,
            rises ? 5.0 : 500.0};
  alert.changes = {check(Verdict::fail, 1, 1)};
  alert.changes[0].exact = true;
  EXPECT_THAT(fixed_among({1, 1, 0}), ElementsAre(2));
}

TEST_P(AlertLife, ItFollowsItsCulpritToABranchThatMattersMoreOrWhenItsOwnHasGone) {
  const Alert merged{.branch = "main", .landed_in = "merge"};
  EXPECT_FALSE(follow_culprit(alert, merged, false));
  EXPECT_EQ(alert.branch, "topic");
  Alert orphan{.orphaned = true};
  EXPECT_TRUE(follow_culprit(orphan, merged, false));
  EXPECT_TRUE(follow_culprit(alert, merged, true));
  EXPECT_EQ(std::tie(alert.branch, alert.landed_in), std::tuple("main", "merge"));
}

TEST(AlertVerification, OneRunsAtATimeAndEachThatDisagreesDoublesTheWait) {
  const std::vector<std::size_t> fixed{10, 11, 12, 13, 14, 15, 16, 17, 18};
  std::map<std::size_t, Verification> states;
  const auto next = [&] {
    return next_to_verify(fixed, [&](std::size_t index) { return states[index]; });
  };
  std::vector<std::size_t> tried;
  while (const auto index = next()) {
    states[*index] = Verification::under_way;
    EXPECT_EQ(next(), std::nullopt);
    states[*index] = Verification::ended;
    tried.push_back(*index);
  }
  EXPECT_THAT(tried, ElementsAre(10, 11, 13, 17));
}

}  // namespace
}  // namespace perfd
