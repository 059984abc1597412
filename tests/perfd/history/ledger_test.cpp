#include "perfd/history/ledger.hpp"

#include <array>
#include <cmath>
#include <deque>
#include <random>

#include <gmock/gmock.h>

#include "perfd/history/scope_shares.hpp"
#include "perfd/stats/statistics.hpp"

namespace perfd {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Field;
using testing::FieldsAre;
using testing::IsEmpty;

auto scope_at(const std::string& scope, double delta_ms, double within = 1e-9) {
  return FieldsAre(scope, DoubleNear(delta_ms, within));
}

auto charged_to(const std::vector<std::size_t>& suspects, double delta_ms, double within = 1e-9) {
  return AllOf(Field(&LedgerEntry::suspects, suspects),
               Field(&LedgerEntry::delta_ms, DoubleNear(delta_ms, within)));
}

double sum_of(const auto& parts) {
  double sum = 0;
  for (const auto& part : parts) sum += part.delta_ms;
  return sum;
}

/// A branch whose commits are measured against one anchor, in five rounds each.
class SimulatedBranch {
 public:
  /// `noise` is the standard error of a result, as a fraction.
  explicit SimulatedBranch(double noise = 0, unsigned seed = 1) : noise_{noise}, random_{seed} {
    commit();
  }

  /// Each scope's time, with its children's. The frame is the sum of those in `top`.
  std::map<std::string, double> times{{"update", 4}, {"update/ai", 1}, {"draw", 6}};
  std::vector<std::string> top{"update", "draw"};
  std::vector<LedgerCommit> commits;

  void spend(double ms, const std::string& scope = "update/ai") {
    times[scope] += ms;
    if (const auto slash = scope.rfind('/'); slash != std::string::npos)
      spend(ms, scope.substr(0, slash));
  }

  void skip(int count = 1) {
    for (; count > 0; --count)
      commits.push_back({trees_.emplace_back(std::to_string(commits.size()))});
  }
  void commit(int count = 1) {
    for (; count > 0; --count) {
      skip();
      measure();
    }
  }
  void commit_nothing() {
    commits.push_back({commits.back().tree});
    measure();
  }

  /// Checks that its parts add up.
  Ledger ledger(const Change* direct = nullptr) const {
    Ledger ledger = make_ledger(commits, scopes_, direct);
    EXPECT_NEAR(sum_of(ledger.entries) + ledger.unattributed_ms, ledger.total_ms, 1e-9);
    EXPECT_NEAR(sum_of(ledger.scopes), ledger.total_ms, 1e-9);
    for (const LedgerEntry& entry : ledger.entries)
      EXPECT_NEAR(sum_of(entry.scopes), entry.delta_ms, 1e-9);
    return ledger;
  }

 private:
  void measure() {
    std::array<double, 5> speeds{};
    for (double& speed : speeds) speed = 1 + noise_ * std::sqrt(speeds.size()) * normal_(random_);
    const Estimate speed = Estimate::of_mean(speeds);
    const auto point = [&](double ms) {
      return Point{ms, ms * speed.center, ms * speed.standard_error, ms};
    };
    double frame_ms = 0;
    for (const std::string& scope : top) frame_ms += times.at(scope);
    commits.back().frame_ms = point(frame_ms);
    ++results_;
    for (const auto& [scope, ms] : times) scopes_[scope];
    for (auto& [scope, line] : scopes_) {
      line.resize(results_);
      if (times.contains(scope)) line.back() = point(times.at(scope));
    }
  }

  double noise_;
  std::mt19937 random_;
  std::normal_distribution<> normal_;
  std::deque<std::string> trees_;
  std::map<std::string, Line> scopes_;
  std::size_t results_ = 0;
};

/// Of a frame of 10 ms, that is 0.02 ms.
constexpr double usual_result_noise = 0.002;

TEST(Ledger, WithoutNoiseEachCommitGetsItsOwnShare) {
  SimulatedBranch branch;
  for (int count = 0; count < 29; ++count) {
    branch.spend(0.01);
    branch.commit();
  }
  const Ledger ledger = branch.ledger();
  ASSERT_EQ(ledger.entries.size(), 29U);
  for (std::size_t place = 1; const LedgerEntry& entry : ledger.entries) {
    EXPECT_THAT(entry, charged_to({place++}, 0.01));
    EXPECT_THAT(entry.scopes, ElementsAre(scope_at("update/ai", 0.01)));
  }
}

TEST(Ledger, NoiseGetsNoEntry) {
  std::size_t entries = 0;
  for (unsigned seed = 0; seed < 200; ++seed) {
    SimulatedBranch branch{usual_result_noise, seed};
    branch.commit(static_cast<int>(seed % 40));
    entries += branch.ledger().entries.size();
  }
  EXPECT_EQ(entries, 0U);
}

TEST(Ledger, StepsAreFoundAtTheirCommitsAndInTheirScopes) {
  for (unsigned seed = 0; seed < 50; ++seed) {
    SimulatedBranch branch{usual_result_noise, seed};
    const int before = 2 + static_cast<int>(seed % 10);
    branch.commit(before);
    branch.spend(0.4);
    branch.commit(3);
    branch.spend(-0.5, "draw");
    branch.commit(5);
    const std::size_t first = before + 1U;
    const Ledger ledger = branch.ledger();
    ASSERT_THAT(ledger.entries,
                ElementsAre(charged_to({first}, 0.4, 0.07), charged_to({first + 3}, -0.5, 0.07)));
    EXPECT_THAT(ledger.entries[0].scopes.at(0), scope_at("update/ai", 0.4, 0.02));
    EXPECT_THAT(ledger.entries[1].scopes.at(0), scope_at("draw", -0.5, 0.05));
  }
}

TEST(Ledger, AStepInsideTheNoiseHasItsCommitAmongTheSuspects) {
  int found = 0;
  for (unsigned seed = 0; seed < 50; ++seed) {
    SimulatedBranch branch{usual_result_noise, seed};
    branch.commit(29);
    branch.spend(0.06);
    branch.commit(30);
    const Ledger ledger = branch.ledger();
    found += static_cast<int>(ledger.entries.size() == 1 &&
                              std::ranges::count(ledger.entries[0].suspects, 30U) == 1);
  }
  EXPECT_GE(found, 48);
}

TEST(Ledger, ADriftIsNotChargedToOneCommit) {
  for (unsigned seed = 0; seed < 50; ++seed) {
    SimulatedBranch branch{usual_result_noise, seed};
    branch.commit(static_cast<int>(seed % 2) * 10);
    for (int count = 0; count < 29; ++count) {
      branch.spend(0.01);
      branch.commit();
    }
    branch.commit(static_cast<int>(seed % 3) * 10);
    const Ledger ledger = branch.ledger();
    ASSERT_EQ(ledger.entries.size(), 1U) << seed;
    EXPECT_TRUE(ledger.entries[0].gradual);
    EXPECT_NEAR(ledger.entries[0].suspects.size(), 29, 9);
    EXPECT_THAT(ledger.entries[0].scopes.at(0), scope_at("update/ai", 0.29, 0.08));
  }
}

TEST(Ledger, AStepIsNotChargedWithTheDriftAroundIt) {
  SimulatedBranch branch{usual_result_noise};
  for (int place = 1; place < 60; ++place) {
    branch.spend(place == 30 ? 1 : 0.01);
    branch.commit();
  }
  EXPECT_THAT(branch.ledger().entries,
              ElementsAre(Field(&LedgerEntry::gradual, true), charged_to({30}, 1, 0.07),
                          Field(&LedgerEntry::gradual, true)));
}

TEST(Ledger, AGapIsSharedByTheCommitsThatChangedAFile) {
  SimulatedBranch branch;
  branch.skip(2);
  branch.commits.push_back({branch.commits.back().tree});
  branch.spend(1);
  branch.skip();
  branch.commit_nothing();
  const Ledger ledger = branch.ledger();
  ASSERT_THAT(ledger.entries, ElementsAre(charged_to({1, 2, 4}, 1)));
  EXPECT_FALSE(ledger.entries[0].gradual);
}

TEST(Ledger, ABisectionTakesItsCulpritOutOfAGap) {
  SimulatedBranch branch;
  branch.skip(3);
  branch.spend(1.5);
  branch.commit();
  Change bisected{.base = 20, .head = 22, .delta = 2, .causes = {{"update/ai", 2}}};
  branch.commits[2].bisected = &bisected;
  EXPECT_THAT(branch.ledger().entries, ElementsAre(charged_to({2}, 1), charged_to({1, 3, 4}, 0.5)));
  bisected.delta = 3;
  EXPECT_THAT(branch.ledger().entries, ElementsAre(charged_to({2}, 1.5)));
}

TEST(Ledger, ACommitThatChangesNoFileIsNeverNamed) {
  SimulatedBranch branch;
  branch.commit(3);
  branch.spend(1);
  branch.commit_nothing();
  branch.commit(3);
  EXPECT_THAT(branch.ledger().entries, IsEmpty());
  EXPECT_NEAR(branch.ledger().unattributed_ms, 1, 1e-9);
}

TEST(Ledger, AResultThatTheSameFilesContradictIsNoise) {
  SimulatedBranch branch{usual_result_noise};
  branch.commit(3);
  branch.commit_nothing();
  branch.commit(3);
  branch.commits[3].frame_ms->steady += 2;
  EXPECT_THAT(branch.ledger().entries, IsEmpty());
}

TEST(Ledger, TheJumpAtALostAnchorIsTheMachines) {
  SimulatedBranch branch;
  branch.commit(3);
  branch.spend(0.5, "draw");
  branch.commit(4);
  branch.commits[4].frame_ms->anchor.reset();
  for (std::size_t place = 5; place < 8; ++place) branch.commits[place].anchor = 4;
  EXPECT_THAT(branch.ledger().entries, IsEmpty());
}

TEST(Ledger, ScopesAddUpWhenTheyAreRenamedOrNested) {
  SimulatedBranch branch;
  branch.spend(-1);
  branch.times.erase("update/ai");
  branch.spend(1.5, "update/brain/paths");
  branch.times.erase("update/brain");
  branch.commit();
  branch.times["update/brain"] = 1.5;
  branch.spend(0.25, "update/brain");
  branch.commit();
  const Ledger ledger = branch.ledger();
  ASSERT_EQ(ledger.entries.size(), 2U);
  EXPECT_THAT(ledger.entries[1].scopes, ElementsAre(scope_at("update/brain", 0.25)));
  EXPECT_THAT(ledger.scopes,
              ElementsAre(scope_at("update/brain/paths", 1.5), scope_at("update/ai", -1),
                          scope_at("update/brain", 0.25)));
}

TEST(Ledger, AScopeThatNamesNoPhaseIsCountedOnce) {
  SimulatedBranch branch;
  branch.spend(1, "physics");
  branch.spend(1, "update");
  branch.spend(2, "draw");
  branch.commit();
  EXPECT_THAT(branch.ledger().scopes, ElementsAre(scope_at("draw", 2), scope_at("physics", 1)));
}

TEST(Ledger, TimeOutsideEveryScopeIsTheRemainder) {
  SimulatedBranch branch;
  branch.spend(1);
  branch.commit();
  branch.commits[1].frame_ms->steady += 0.5;
  EXPECT_THAT(branch.ledger().scopes,
              ElementsAre(scope_at("update/ai", 1), scope_at(std::string{other_scopes}, 0.5)));
}

TEST(Ledger, AScopeThatTheAnchorLacksDoesNotMoveWithTheMachine) {
  const std::vector<Point> frames{{10, 10, 0, 10}, {20, 10, 0, 20}};
  const auto self = self_times_by_result(frames, {{"fog", {Point{3, 3}, Point{6, 6}}}});
  EXPECT_THAT(self.at("fog"), testing::Each(Field(&Point::steady, 3)));
}

TEST(Ledger, ADirectComparisonIsScaledAndReachesATagWithNoResult) {
  SimulatedBranch branch;
  branch.commits.insert(branch.commits.begin(), {{"tag"}, {"skipped"}});
  branch.spend(2);
  branch.commit();
  const Change direct{
      .base = 16, .head = 24, .delta = 8, .causes = {{"draw", 4}, {"update/ai", 4}}};
  const Ledger ledger = branch.ledger(&direct);
  EXPECT_NEAR(ledger.start_ms, 8, 1e-9);
  EXPECT_THAT(ledger.scopes, ElementsAre(scope_at("draw", 2), scope_at("update/ai", 2)));
  ASSERT_THAT(ledger.entries, ElementsAre(charged_to({1, 2}, 2), charged_to({3}, 2)));
  EXPECT_THAT(ledger.entries[0].scopes, ElementsAre(scope_at("draw", 2)));
}

}  // namespace
}  // namespace perfd
