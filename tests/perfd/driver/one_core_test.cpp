#include "perfd/driver/one_core.hpp"

#include <atomic>
#include <latch>
#include <set>

#include "perfd/formats/config_file.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/fake_launcher.hpp"

namespace perfd {
namespace {

class OneCoreTest : public testing::Test {
 public:
  OneCoreTest() { launcher.claimed = {1, 0}; }

  std::vector<OneCore::Job> jobs(std::size_t count) const {
    return {count, {{{"camp", {320, 180}}, {&player, &other}}, footprint}};
  }

  /// Neither core starts before both have a job, so that each surely gets one.
  std::vector<OneCore::Result> play_on_both(
      OneCore& one_core, std::size_t count,
      const std::function<void(const Case&)>& starting = [](const Case&) {}) {
    std::latch both{2};
    std::atomic<int> arrived = 0;
    launcher.before_confining = [&] {
      if (arrived++ < 2) both.arrive_and_wait();
    };
    return one_core.play(jobs(count), starting);
  }

  std::set<std::optional<int>> cores_used() const {
    std::set<std::optional<int>> cores;
    for (const auto& request : launcher.requests("step")) cores.insert(request.core);
    return cores;
  }

  Config config = parse_config("name = 'fake'\nrun = 'fake'\n[suites.default]\nframes = 4");
  Plan plan{config, config.suite("default")};
  FakeLauncher launcher;
  Testbed testbed{launcher};
  Build build = launcher.build("game", config);
  Player player{build}, other{build};
  Footprint footprint{.time = Seconds{1}, .is_self_contained = true};
};

TEST_F(OneCoreTest, EachSpareCorePlaysRoundsOfItsOwnAndBothBuildsOfARoundShareIt) {
  OneCore one_core{plan, testbed};
  for (const OneCore::Result& result : play_on_both(one_core, 5))
    EXPECT_EQ(result.played.size(), 2U);
  EXPECT_EQ(cores_used(), (std::set<std::optional<int>>{0, 1}));
  const auto setups = launcher.requests("setup");
  ASSERT_EQ(setups.size(), 10U);
  for (std::size_t first = 0; first < setups.size(); first += 2)
    EXPECT_EQ(setups[first].core, setups[first + 1].core);
  EXPECT_EQ(launcher.alive(), 0);
}

TEST_F(OneCoreTest, NoCoreIsBorrowedForQuickRoundsOrForAGameThatNeedsMoreThanItsCore) {
  OneCore one_core{plan, testbed};
  EXPECT_EQ(one_core.lanes_for(jobs(2)), 2U);
  footprint.time = Seconds{0.1};
  EXPECT_EQ(one_core.lanes_for(jobs(2)), 1U);
  footprint = {.time = Seconds{1}, .is_self_contained = false};
  EXPECT_EQ(one_core.lanes_for(jobs(2)), 1U);
}

TEST_F(OneCoreTest, ABorrowedCoreGoesBackWhenAnotherMeasurementArrives) {
  OneCore one_core{plan, testbed};
  int started = 0;
  play_on_both(one_core, 6, [&](const Case&) {
    if (++started == 2) launcher.claimed.pop_back();
  });
  EXPECT_EQ(std::ranges::count(launcher.requests("setup"), 0, &FakeLauncher::Request::core), 2);
  EXPECT_EQ(launcher.requests("setup").size(), 12U);
}

TEST_F(OneCoreTest, AGameWhoseCopiesClashLosesNoRoundAndGoesOnWithOneCore) {
  build = launcher.build("game", config, {.clashes = true});
  OneCore one_core{plan, testbed};
  std::string clashes;
  for (const OneCore::Result& result : play_on_both(one_core, 4)) {
    EXPECT_EQ(result.played.size(), 2U);
    clashes += result.clash;
  }
  EXPECT_TRUE(contains(clashes, "exited with status 1"));
  EXPECT_EQ(cores_used(), std::set<std::optional<int>>{1});
  EXPECT_EQ(one_core.lanes_for(jobs(4)), 1U);
}

}  // namespace
}  // namespace perfd
