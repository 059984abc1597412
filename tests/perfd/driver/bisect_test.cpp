#include "perfd/driver/bisect.hpp"

#include <random>
#include <set>

#include <gmock/gmock.h>

#include "perfd/driver/investigation.hpp"
#include "perfd/formats/config_file.hpp"
#include "tests/support/fake_launcher.hpp"

namespace perfd {
namespace {

using testing::ElementsAre;

/// Commits are numbers, each newer than its parents. 0 is the good one.
struct Graph {
  static Graph line(int length) {
    Graph graph;
    for (int commit = 1; commit <= length; ++commit) graph.parents[commit] = {commit - 1};
    return graph;
  }

  std::vector<std::string> operator()(const std::string& tip) const {
    std::vector<std::string> commits;
    for (std::set<int> left{std::stoi(tip)}; *left.rbegin() > 0; left.erase(*left.rbegin())) {
      commits.push_back(std::to_string(*left.rbegin()));
      for (const int parent : parents.at(*left.rbegin())) left.insert(parent);
    }
    return commits;
  }

  std::map<int, std::vector<int>> parents;
};

TEST(Bisect, FindsAnyCulpritInALineWithOneTestForEachHalving) {
  for (int culprit = 1; culprit <= 64; ++culprit) {
    int tests = 0;
    const auto test = [&](const std::string& commit, std::size_t) {
      ++tests;
      return std::stoi(commit) >= culprit ? TestResult::bad : TestResult::good;
    };
    EXPECT_THAT(bisect(Graph::line(64), "64", test), ElementsAre(std::to_string(culprit)));
    EXPECT_EQ(tests, 6);
  }
}

TEST(Bisect, FindsTheCulpritAmongRandomMergesAndTestsNoCommitTwice) {
  std::mt19937 random{1};
  for (int count = 0; count < 300; ++count) {
    Graph graph;
    for (int commit = 1; commit <= 30; ++commit) {
      for (auto left = 1 + random() % 2; left > 0; --left)
        graph.parents[commit].push_back(std::max(0, commit - 1 - static_cast<int>(random() % 4)));
    }
    const std::string culprit = graph("30")[random() % graph("30").size()];
    std::set<std::string> tested;
    const auto test = [&](const std::string& commit, std::size_t) {
      EXPECT_TRUE(tested.insert(commit).second);
      return std::ranges::count(graph(commit), culprit) > 0 ? TestResult::bad : TestResult::good;
    };
    ASSERT_THAT(bisect(graph, "30", test), ElementsAre(culprit)) << count;
  }
}

TEST(Bisect, NamesTheCommitsBeforeTheCulpritThatCouldNotBeJudged) {
  const auto test = [](const std::string& commit, std::size_t) {
    if (commit == "2" || commit == "5" || commit == "6") return TestResult::unknown;
    return std::stoi(commit) >= 7 ? TestResult::bad : TestResult::good;
  };
  EXPECT_THAT(bisect(Graph::line(9), "9", test), ElementsAre("7", "6", "5"));
}

TEST(Bisect, AnInvestigationPlaysOnlyWhatFailedAndFindsTheSlowCommit) {
  const Config config = parse_config(
      "name = 'fake'\nrun = 'fake'\n[[budgets]]\nscene = 'town'\nmetric = "
      "'frame_ms.mean'\nmax_increase = '3%'");
  FakeLauncher launcher;
  const auto build = [&](const std::string& commit) {
    return launcher.build(commit, config, {.frame_ms = std::stoi(commit) >= 6 ? 5.0 : 4.0});
  };
  const Investigation whole{build("0"), {config, config.suite("default")}, build, {launcher}};
  const Investigation narrow = whole.narrowed_to(whole.try_commit("8").comparison);
  const auto test = [&](const std::string& commit, std::size_t) {
    const Trial trial = narrow.try_commit(commit);
    EXPECT_EQ(trial.runs.head.cases.size(), 1U);
    return trial.result();
  };
  EXPECT_THAT(bisect(Graph::line(8), "8", test), ElementsAre("6"));
}

}  // namespace
}  // namespace perfd
