#include "perfd/driver/bisect.hpp"

#include <gmock/gmock.h>

#include "perfd/formats/config_file.hpp"
#include "perfd/support/collect.hpp"
#include "tests/support/fake_launcher.hpp"
#include "tests/support/simulated_history.hpp"

namespace perfd {
namespace {

using testing::ElementsAre;

/// Commits are named by their numbers, from 0.
class Bisect : public testing::Test {
 public:
  std::vector<Share> shares(std::optional<double> least_share = {}) {
    const auto compare = [&](const Span& step) {
      return examiner.compare(step, step).comparison.changes;
    };
    const Span span{"0", history.main.back()};
    BisectOptions options{.least_share = least_share};
    if (history.game_at(span.head).works()) options.whole = compare(span);
    return bisect(history.graph_of(span), compare, options).shares;
  }

  std::vector<std::string> culprits(std::optional<double> least_share = {}) {
    return collect(shares(least_share), [](const Share& share) { return share.suspects.front(); });
  }

  void scale(std::initializer_list<double> factors) {
    for (const double factor : factors) history.commit(Edit::scale("a", factor));
  }

  /// Returns its tip.
  std::string branch(std::string from, std::initializer_list<Edit> edits) {
    for (const Edit& edit : edits) from = history.add({from}, history.edit(edit));
    return from;
  }

  SimulatedHistory history;
  SimulatedExaminer examiner{history};
};

TEST_F(Bisect, OneCulpritTakesAComparisonForEachHalvingAndThreeMore) {
  for (int culprit = 1; culprit <= 32; ++culprit) {
    history = {};
    examiner.comparisons = 0;
    for (int commit = 1; commit <= 32; ++commit) scale({commit == culprit ? 1.5 : 1});
    EXPECT_THAT(culprits(), ElementsAre(std::to_string(culprit)));
    EXPECT_LE(examiner.comparisons, 5U + 3);
  }
}

TEST_F(Bisect, ItGoesOnUntilTheWholeRiseIsAccountedFor) {
  scale({1, 1.041, 1, 1.02, 1, 1.07, 1.005, 1});
  EXPECT_THAT(culprits(), ElementsAre("2", "6"));
  EXPECT_THAT(culprits(0.1), ElementsAre("2", "4", "6"));
}

TEST_F(Bisect, ALossThatWasRevertedIsNotTheCulprit) {
  scale({1, 2, 1, 1, 0.5, 1.1});
  EXPECT_THAT(culprits(), ElementsAre("6"));
}

TEST_F(Bisect, ItNamesTheCommitsBeforeTheCulpritThatCouldNotBeJudged) {
  const std::string crash = history.commit({Edit::Kind::crash});
  scale({1.5});
  history.commit(history.revert_of(crash));
  scale({1});
  EXPECT_THAT(shares().at(0).suspects, ElementsAre("3", "2", "1"));
}

TEST_F(Bisect, ACommitThatTimesOutIsSlow) {
  scale({1, 1});
  const std::string hang = history.commit({Edit::Kind::hang});
  scale({1.5, 1});
  EXPECT_THAT(culprits(), ElementsAre(hang));
  history.commit(history.revert_of(hang));
  const Share share = shares().at(0);
  EXPECT_THAT(share.suspects, ElementsAre(hang));
  EXPECT_EQ(share.step, (Span{"2", "6"}));
}

TEST_F(Bisect, AHangThatWasMendedIsNotTheCulpritOfALaterLoss) {
  scale({1});
  history.commit(history.revert_of(history.commit({Edit::Kind::hang})));
  scale({1.5});
  EXPECT_THAT(culprits(), ElementsAre("4"));
}

TEST_F(Bisect, ItLooksInsideAMergeThoughMainHadMoved) {
  const std::string side = branch("0", {{}, Edit::scale("a", 1.1), Edit::scale("b", 2), {}});
  scale({0.5, 2});
  history.merge(side);
  EXPECT_THAT(culprits(), testing::IsSupersetOf({"2", "3"}));
  EXPECT_THAT(culprits(), testing::Not(testing::Contains("7")));
}

TEST_F(Bisect, ABranchIsNotBlamedForWhatItTookFromMain) {
  std::string side = branch("0", {{}});
  scale({1.5});
  side = branch(history.add({side, "2"}, history.edit({})), {Edit::scale("a", 1.1)});
  history.merge(side);
  EXPECT_THAT(culprits(), ElementsAre("2", "4"));
}

TEST_F(Bisect, AMergeAnswersForWhatNoCommitInsideItExplains) {
  const std::string side = branch("0", {Edit::scale("a", 1.1)});
  history.main.push_back(history.add({"0", side}, history.edit(Edit::scale("a", 1.3))));
  EXPECT_THAT(culprits(), ElementsAre("1", "2"));
}

TEST_F(Bisect, AFaultIsFollowedIntoAMerge) {
  const std::string side = branch("0", {{}, {Edit::Kind::crash}, {}});
  scale({1});
  history.merge(side);
  scale({1});
  const auto fault_of = [&](const std::string& commit) {
    return history.game_at(commit).works() ? "" : "no";
  };
  EXPECT_EQ(first_with_fault(history.graph_of({"0", "6"}), fault_of).step, (Span{"1", "2"}));
}

TEST(NarrowTrial, ItPlaysOnlyWhatFailed) {
  const Config config = parse_config(
      "name = 'fake'\nrun = 'fake'\n[[budgets]]\nscene = 'town'\nmetric = "
      "'frame_ms.mean'\nmax_increase = '3%'");
  FakeLauncher launcher;
  const Build good = launcher.build("good", config, {.frame_ms = 4});
  const Build bad = launcher.build("bad", config, {.frame_ms = 5});
  const Plan whole{config, config.suite("default")};
  const Plan narrow = narrowed_to(
      whole, failures_among(run_trial(good, bad, whole, {launcher}).comparison.changes));
  EXPECT_THAT(narrow.suite.scenes, ElementsAre("town"));
  EXPECT_EQ(worst_of(run_narrow_trial(good, bad, narrow, {launcher})), Verdict::fail);
  EXPECT_EQ(worst_of(run_narrow_trial(good, good, narrow, {launcher})), Verdict::pass);
}

}  // namespace
}  // namespace perfd
