#include "game/world/world.hpp"

#include <random>
#include <set>

#include <glm/geometric.hpp>
#include <gtest/gtest.h>

namespace world {
namespace {

Tuning harmless_lantern() {
  Tuning tuning;
  tuning.pulse.damage = 0;
  return tuning;
}

World after(int ticks, const Tuning& tuning, const WorldOptions& options, bool walk = false) {
  World world{tuning, options};
  while (world.now() < ticks) world.tick(walk ? autopilot(world.now()) : Input{});
  return world;
}

TEST(Grid, FindsEveryPointThatBruteForceDoesOnce) {
  std::mt19937 random{1};
  const auto anywhere = [&] { return static_cast<float>(random() % 3000) / 10 - 150; };
  for (int trial = 0; trial < 100; ++trial) {
    std::vector<float> x(random() % 200);
    std::vector<float> y(x.size());
    std::ranges::generate(x, anywhere);
    std::ranges::generate(y, anywhere);
    Grid grid{100, 13, x.size()};
    grid.rebuild(x, y);

    const glm::vec2 low{anywhere(), anywhere()};
    const glm::vec2 high = low + 60.0F;
    std::multiset<std::size_t> found;
    grid.for_each_near(low, high, [&](std::uint32_t point) { found.insert(point); });
    for (std::size_t point = 0; point < x.size(); ++point) {
      if (x[point] < low.x || x[point] > high.x || y[point] < low.y || y[point] > high.y) continue;
      ASSERT_EQ(found.count(point), 1U) << "trial " << trial;
    }
  }
}

// A change to the rules changes this hash; say why in the commit.
TEST(World, TheStateIsPinned) {
  const World world = after(500, {}, {.enemies = 1000, .immortal = true}, true);
  EXPECT_EQ(world.state_hash(), 0xbb5792f8a918e0aeU);
}

TEST(World, TheSeedDecidesTheMixOfKinds) {
  const Tuning tuning{.enemies = {{"slow", 10}, {"fast", 40}}};
  const World first = after(10, tuning, {.enemies = 200, .seed = 1});
  EXPECT_EQ(first.state_hash(), after(10, tuning, {.enemies = 200, .seed = 1}).state_hash());
  EXPECT_NE(first.state_hash(), after(10, tuning, {.enemies = 200, .seed = 2}).state_hash());
  EXPECT_EQ(std::set(first.horde().kind.begin(), first.horde().kind.end()).size(), 2U);
}

TEST(World, ALargeHordeFillsTheScreenAndMostOfItWaitsBeyond) {
  const World world{{}, {.enemies = 10'000}};
  int on_screen = 0;
  for (std::size_t enemy = 0; enemy < world.horde().size(); ++enemy) {
    on_screen += std::abs(world.horde().x[enemy]) < 320 && std::abs(world.horde().y[enemy]) < 180;
  }
  EXPECT_GT(on_screen, 1000);
  EXPECT_LT(on_screen, 2000);
}

TEST(World, EveryEnemyMovesEveryTick) {
  World world = after(30, {}, {.enemies = 5000, .immortal = true}, true);
  const Horde before = world.horde();
  world.tick(autopilot(world.now()));
  for (std::size_t enemy = 0; enemy < before.size(); ++enemy) {
    ASSERT_NE(world.horde().position(enemy), before.position(enemy)) << enemy;
  }
}

TEST(World, ACrowdClosesInWithoutCollapsingIntoAPoint) {
  const World world = after(900, harmless_lantern(), {.enemies = 300, .immortal = true});
  const Horde& horde = world.horde();
  float farthest = 0;
  float gaps = 0;
  for (std::size_t enemy = 0; enemy < horde.size(); ++enemy) {
    float nearest = 1e9F;
    for (std::size_t other = 0; other < horde.size(); ++other) {
      if (other == enemy) continue;
      nearest = std::min(nearest, glm::distance(horde.position(enemy), horde.position(other)));
    }
    gaps += nearest;
    farthest = std::max(farthest, glm::length(horde.position(enemy)));
  }
  EXPECT_LT(farthest, spiral_radius(40, horde.size()));
  EXPECT_GT(gaps / static_cast<float>(horde.size()), Crowd::spacing / 2);
}

TEST(World, APlayerWhoStandsStillFalls) {
  EXPECT_EQ(after(900, harmless_lantern(), {.enemies = 100}).player().health, 0);
}

TEST(World, AFlareBurnsWhatIsInReachAndThenHasToRecharge) {
  World world{harmless_lantern(), {.enemies = 20}};
  world.tick({.flare = true});
  EXPECT_EQ(world.player().kills, 20);
  EXPECT_GT(glm::length(world.horde().position(0)), 390);
  world.tick({.flare = true});
  EXPECT_EQ(world.player().flared_at, 1);
}

TEST(World, ThePlayerStaysInTheClearing) {
  World world{{}, {}};
  for (int tick = 0; tick < 600; ++tick) world.tick({.move = {1, 1}});
  EXPECT_NEAR(glm::length(world.player().position), World::clearing_radius, 0.01);
}

}  // namespace
}  // namespace world
