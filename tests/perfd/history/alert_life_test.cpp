#include "perfd/history/alert_life.hpp"

#include <gmock/gmock.h>

#include "perfd/support/collect.hpp"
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

  bool verify(const Change& now) const {
    return judge_fix(alert.changes, {&now, 1}) == Answer::clear;
  }

  Budget budget{.metric = Metric::parse("speed.median"),
                .kind = GetParam(),
                .limit = 0.03,
                .is_fraction = true};
  Alert alert{.branch = "topic", .landed_in = "culprit", .changes = {check(Verdict::fail, 18, 22)}};
};
INSTANTIATE_TEST_SUITE_P(EitherWay, AlertLife,
                         testing::Values(Budget::Kind::max_increase, Budget::Kind::max_decrease));

TEST_P(AlertLife, ItKeepsWhoDidWhatAndEveryNote) {
  EXPECT_TRUE(triage(alert, {AlertState::acknowledged, "ci", "on it", 1}, "tip"));
  resolve(alert, "fix", 2);
  EXPECT_FALSE(triage(alert, {AlertState::accepted, "ci", "too late", 3}, "tip"));
  reopen(alert, "main", 4);
  EXPECT_EQ(std::tie(alert.state, alert.fixed_by, alert.branch),
            std::tuple(AlertState::open, "", "main"));
  EXPECT_TRUE(triage(alert, {AlertState::accepted, "lead", "worth it", 5}, "tip"));
  EXPECT_THAT(collect(alert.history, &AlertEvent::note),
              ElementsAre("on it", "Fixed by fix", "The fault is back on main", "worth it"));
  EXPECT_THAT(collect(alert.history, &AlertEvent::by), ElementsAre("ci", "", "", "lead"));
}

TEST_P(AlertLife, DeletingWhatWasBrokenIsNoFix) {
  Change gone = check(Verdict::fail, 0, 0);
  gone.head.reset();
  EXPECT_EQ(judge_fix(alert.changes, {&gone, 1}), Answer::found);
  EXPECT_EQ(judge_fix(alert.changes, {}), Answer::found);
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
  EXPECT_EQ(judge_fix(alert.changes, changes), Answer::clear);
}

TEST_P(AlertLife, ItFollowsItsCulpritToABranchThatMattersMoreOrWhenItsOwnHasGone) {
  const Alert merged{.branch = "main", .landed_in = "merge"};
  absorb(alert, merged, false);
  EXPECT_EQ(alert.branch, "topic");
  Alert orphan{.orphaned = true};
  absorb(orphan, merged, false);
  absorb(alert, merged, true);
  EXPECT_EQ(std::tie(orphan.branch, alert.branch, alert.landed_in),
            std::tuple("main", "main", "merge"));
}

TEST(SameCause, ACopyOfACommitIsOneUnlessItsBranchHasTheOriginalToo) {
  std::array known{Alert{.id = 1, .culprit = {"original"}, .patch = "patch"}};
  const Alert copy{.culprit = {"copy"}, .patch = "patch"};
  EXPECT_EQ(same_cause(copy, known, {}), known.data());
  EXPECT_EQ(same_cause(copy, known, std::array<Id, 1>{1}), nullptr);
}

TEST(SameCause, ASuspectThatHasSinceBeenJudgedTakesItsAlertOver) {
  std::array known{Alert{.id = 1, .culprit = {"later"}, .suspects = {"later", "earlier"}}};
  const Alert judged{.culprit = {"earlier"}, .suspects = {"earlier"}};
  ASSERT_EQ(same_cause(judged, known, {}), known.data());
  EXPECT_FALSE(absorb(known[0], judged, false));
  EXPECT_EQ(known[0].culprit.hash, "earlier");
}

}  // namespace
}  // namespace perfd
