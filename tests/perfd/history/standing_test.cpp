#include "perfd/history/standing.hpp"

#include <gmock/gmock.h>

#include "perfd/history/retries.hpp"
#include "tests/support/simulated_server.hpp"

namespace perfd {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Commits are named by their numbers, and the first, which is 0, has been measured.
class BranchStanding : public testing::Test {
 public:
  using Luck = SimulatedServer::Luck;

  BranchStanding() { server.settle(); }

  std::string push(double factor = 1, const std::string& scene = "a") {
    std::string hash = history.commit(Edit::scale(scene, factor));
    server.settle();
    return hash;
  }
  BranchState state() { return server.reconcile().state; }

  SimulatedHistory history;
  SimulatedServer server{history};
};

TEST_F(BranchStanding, ATipIsInDoubtUntilItHasBeenMeasured) {
  history.commit();
  EXPECT_EQ(state(), BranchState::unconfirmed);
  EXPECT_EQ(server.settle().state, BranchState::within);
  EXPECT_EQ(server.count_jobs(JobKind::investigate), 0U);
}

TEST_F(BranchStanding, AnInvestigationThatGivesNoAnswerIsTriedAgainEverLater) {
  history.commit(Edit::scale("a", 1.5));
  server.work();
  std::vector<Timestamp> waits;
  for (const Luck luck :
       {Luck::is_cancelled, Luck::is_too_noisy, Luck::is_cancelled, Luck::is_too_noisy}) {
    ASSERT_TRUE(server.work(luck));
    const Standing standing = server.reconcile();
    EXPECT_EQ(standing.state, BranchState::unconfirmed);
    EXPECT_THAT(standing.unknowns.at(0).what, HasSubstr("the last try"));
    waits.push_back(std::max<Timestamp>(standing.next_retry - server.now, 0));
    server.now += waits.back();
  }
  EXPECT_THAT(waits, ElementsAre(0, 15, 60, 240));
  EXPECT_EQ(wait_after(1000), 24 * 3600);
  server.settle();
  EXPECT_THAT(server.describe_alerts(), ElementsAre("regression 1 open"));
}

TEST_F(BranchStanding, ANewCommitEndsAWait) {
  history.commit(Edit::scale("a", 1.5));
  server.work();
  while (server.work(Luck::is_too_noisy)) {
  }
  push();
  EXPECT_THAT(server.describe_alerts(), ElementsAre("regression 1 open"));
}

TEST_F(BranchStanding, AStepThatNoiseHidesIsComparedDirectly) {
  server.noise = 0.03;
  for (int count = 0; count < 3; ++count) push();
  push(1.04);
  server.settle();
  EXPECT_THAT(server.describe_alerts(), ElementsAre("regression 4 open"));
}

TEST_F(BranchStanding, APointThatAComparisonContradictsVouchesForNothing) {
  push();
  history.commit(Edit::scale("a", 1.06));
  server.work();
  server.results["2"] = server.results["1"];
  EXPECT_EQ(server.settle().state, BranchState::within);
  push();
  EXPECT_THAT(server.describe_alerts(), ElementsAre("regression 2 open"));
}

TEST_F(BranchStanding, IdleWorkFindsTheLossThatAGainHid) {
  server.depth = 1;
  for (const double factor : {0.8, 1.25, 1.0}) history.commit(Edit::scale("a", factor));
  server.work();
  EXPECT_EQ(server.reconcile().jobs.at(0).priority, priority::idle);
  server.settle();
  EXPECT_THAT(server.describe_alerts(), ElementsAre("regression 2 open"));
}

TEST_F(BranchStanding, CreepRaisesOneAlertOnTheCommitThatAddedMostAndStartsAfreshOnceAccepted) {
  for (int commit = 1; commit <= 20; ++commit) push(commit == 3 ? 1.02 : 1.01);
  EXPECT_THAT(server.describe_alerts(), ElementsAre("creep 3 open"));
  server.triage(server.alerts[0], AlertState::accepted);
  for (int count = 0; count < 8; ++count) push(1.01);
  EXPECT_EQ(state(), BranchState::within);
  push(1.01);
  EXPECT_THAT(server.describe_alerts(), ElementsAre("creep 3 accepted", "creep 29 open"));
  push(0.9);
  EXPECT_EQ(state(), BranchState::within);
}

TEST_F(BranchStanding, CreepCountsFromTheBestResult) {
  push(0.5);
  for (int count = 0; count < 5; ++count) push(1.02);
  EXPECT_THAT(server.describe_alerts(), ElementsAre("creep 6 open"));
}

TEST_F(BranchStanding, CreepThatOnlyTheHistoryShowsIsAskedAboutOnce) {
  for (int commit = 1; commit <= 12; ++commit) {
    const std::string hash = history.commit();
    server.work();
    Point& point = server.results[hash]["a"];
    point.steady += 0.2 * std::min(commit, 5);
    EXPECT_EQ(server.settle().state, BranchState::within);
  }
  EXPECT_EQ(server.count_jobs(JobKind::investigate), 1U);
}

TEST_F(BranchStanding, TheFixIsTheFirstCommitThatHasItWhateverBecomesOfItsJobs) {
  const std::string culprit = push(1.5);
  const std::string fix = history.commit(history.revert_of(culprit));
  history.commit();
  server.work();
  for (const Luck luck : {Luck::is_cancelled, Luck::good, Luck::is_cancelled, Luck::is_cancelled})
    server.work(luck);
  server.settle(1);
  EXPECT_EQ(server.alerts.at(0).fixed_by, fix);
}

TEST_F(BranchStanding, HalfAFixIsVerifiedEverMoreRarelyAndTheWholeOneAtOnce) {
  push(2);
  push(0.6);
  for (int count = 0; count < 9; ++count) push();
  EXPECT_EQ(server.count_jobs(JobKind::verify), 4U);
  const std::string fix = push(1 / 1.2);
  EXPECT_EQ(server.alerts.at(0).fixed_by, fix);
}

TEST_F(BranchStanding, OfTwoRegressionsInOneCaseAFixResolvesItsOwn) {
  for (const auto& [first, second] : {std::pair{2.0, 1.1}, {1.1, 2.0}}) {
    const std::string earlier = push(first), later = push(second);
    const std::string fix = history.commit(history.revert_of(earlier));
    EXPECT_EQ(server.settle().alerts, std::vector{server.alerts.back().id});
    EXPECT_EQ(server.alerts.end()[-2].fixed_by, fix);
    history.commit(history.revert_of(later));
    EXPECT_EQ(server.settle().state, BranchState::within);
  }
}

TEST_F(BranchStanding, TakingBackASceneThatArrivedOverItsLimitIsAFix) {
  const std::string boss = history.commit({Edit::Kind::add_scene, "boss", 5000});
  server.settle();
  history.commit(history.revert_of(boss));
  EXPECT_EQ(server.settle().state, BranchState::within);
  EXPECT_THAT(server.describe_alerts(), ElementsAre("regression 1 resolved"));
}

TEST_F(BranchStanding, CreepCarriesOnAcrossAChangeOfMachine) {
  for (const double factor : {1.01, 1.025, 1.02}) push(factor);
  for (auto& [commit, points] : server.results) points.clear();
  push(1.01);
  push(1.01);
  EXPECT_EQ(state(), BranchState::within);
  push(1.02);
  EXPECT_THAT(server.describe_alerts(), ElementsAre("creep 2 open"));
}

TEST_F(BranchStanding, ABrokenTipHasOneAlertUntilACommitWorksAgain) {
  const std::string culprit = history.commit({Edit::Kind::hang});
  push();
  push();
  EXPECT_THAT(server.describe_alerts(), ElementsAre("broken 1 open"));
  server.triage(server.alerts[0], AlertState::accepted);
  EXPECT_EQ(state(), BranchState::unconfirmed);
  server.triage(server.alerts[0], AlertState::open);
  const std::string fix = history.commit(history.revert_of(culprit));
  push();
  EXPECT_EQ(server.alerts[0].fixed_by, fix);
  EXPECT_EQ(state(), BranchState::within);
}

TEST_F(BranchStanding, ATipThatFailsOnceRaisesNothing) {
  history.commit();
  server.work(Luck::fails);
  EXPECT_EQ(server.settle().state, BranchState::within);
  EXPECT_THAT(server.alerts, IsEmpty());
}

TEST_F(BranchStanding, NothingBeforeTheBaselineIsQuestioned) {
  for (const double factor : {1.5, 1.02, 1.5})
    server.baseline = history.commit(Edit::scale("a", factor));
  while (server.results.size() < 4) server.work(Luck::is_too_noisy);
  EXPECT_EQ(server.settle().state, BranchState::within);
  push(1.1);
  EXPECT_THAT(server.describe_alerts(), ElementsAre("regression 4 open"));
}

TEST_F(BranchStanding, HarmlessNoisyCommitsAreWithinAndSeldomNeedAComparison) {
  server.noise = 0.005;
  for (int count = 0; count < 200; ++count) {
    history.commit();
    ASSERT_EQ(server.settle().state, BranchState::within);
  }
  EXPECT_LT(server.count_jobs(JobKind::investigate), 30U);
}

}  // namespace
}  // namespace perfd
