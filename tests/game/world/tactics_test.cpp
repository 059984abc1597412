#include <map>
#include <random>

#include <gtest/gtest.h>

#include "game/world/geometry.hpp"
#include "game/world/party.hpp"
#include "game/world/reference/brute_tactics.hpp"

namespace world {
namespace {

constexpr std::size_t most_points = 600;

/// Scattered points and a few clumps, some of them beyond the grid's edge.
class RandomCrowds : public testing::Test {
 protected:
  float up_to(unsigned limit) { return static_cast<float>(random() % (20UL * limit)) / 10 - limit; }
  glm::vec2 anywhere() { return {up_to(150), up_to(150)}; }
  void shuffle() {
    std::vector<float> x, y;
    glm::vec2 clump{};
    for (auto left = random() % most_points; left > 0; --left) {
      if (left % 60 == 0) clump = anywhere();
      const glm::vec2 point = left % 2 == 0 ? anywhere() : clump + glm::vec2{up_to(16), up_to(16)};
      x.push_back(point.x);
      y.push_back(point.y);
    }
    grid.rebuild(x, y);
  }

  std::mt19937 random{1};
  Grid grid{150, most_points};
  GridTactics fast{grid, most_points};
  reference::BruteTactics brute{grid, most_points};
};

TEST_F(RandomCrowds, NearestAndWithinAreThoseOfBruteForce) {
  for (int trial = 0; trial < 300; ++trial) {
    shuffle();
    const glm::vec2 from = anywhere() * 1.3F;
    const float range = up_to(60) + 60;
    ASSERT_EQ(fast.nearest(from, range), brute.nearest(from, range)) << trial;
    ASSERT_TRUE(std::ranges::equal(fast.within(from, range), brute.within(from, range))) << trial;
  }
}

TEST_F(RandomCrowds, AimingByCellsHitsNearlyAsManyAsBruteForce) {
  double hit = 0;
  double best = 0;
  for (int trial = 0; trial < 300; ++trial) {
    shuffle();
    const glm::vec2 from = anywhere();
    const auto aim = fast.densest(from, 110, 24);
    const auto ideal = brute.densest(from, 110, 24);
    ASSERT_EQ(aim.has_value(), ideal.has_value()) << trial;
    if (!aim) continue;
    EXPECT_TRUE(is_within(110 + 24, from, *aim));
    hit += static_cast<double>(brute.within(*aim, 24).size());
    best += static_cast<double>(brute.within(*ideal, 24).size());
  }
  EXPECT_GT(hit, 0.9 * best);
}

TEST_F(RandomCrowds, CompanionsTakeTurnsEveryNineTicks) {
  const Terrain terrain{{"..."}};
  const std::vector<CompanionKind> kinds(5, {.burst = {.cooldown_ticks = 1}});
  grid.rebuild(std::vector{0.0F}, std::vector{0.0F});
  Party party{kinds, terrain};
  std::map<const Companion*, int> strikes;
  for (std::int32_t now = 0; now < 90; ++now) {
    const auto made = party.tick({now, {0, 0}, false, 1, grid, fast, Gems{}});
    ASSERT_LE(made.size(), 1U);
    for (const Strike& strike : made) ++strikes[strike.by];
  }
  for (const Companion& companion : party.members()) EXPECT_EQ(strikes[&companion], 10);
}

TEST_F(RandomCrowds, ACompanionWalksAroundAWall) {
  const Terrain terrain{{".......", ".WWWWW.", ".....W.", ".WWWWW.", "......."}};
  const std::vector<CompanionKind> kinds(1);
  Party party{kinds, terrain};
  party.gather({20, -18});
  const glm::vec2 post = terrain.center_of({6, 2});
  const glm::vec2 keeper = post - party.members()[0].post;
  for (std::int32_t now = 0; now < 400; ++now)
    party.tick({now, keeper, false, 1, grid, fast, Gems{}});
  EXPECT_TRUE(is_within(1, party.members()[0].position, post));
}

int step_cost(const Terrain& terrain, glm::ivec2 from, glm::ivec2 to) {
  const bool is_open =
      terrain.is_open(to) && terrain.is_open({from.x, to.y}) && terrain.is_open({to.x, from.y});
  if (!is_open || std::max(std::abs(to.x - from.x), std::abs(to.y - from.y)) != 1) return 9999;
  return from.x != to.x && from.y != to.y ? Pathfinder::diagonal_cost : Pathfinder::straight_cost;
}

TEST(Pathfinder, FindsWaysAsShortAsRelaxingEveryStepDoes) {
  constexpr int side = 7;
  const auto tile = [](int index) { return glm::ivec2{index % side, index / side}; };
  std::mt19937 random{1};
  for (int trial = 0; trial < 30; ++trial) {
    std::vector<std::string> map(side, std::string(side, '.'));
    for (int wall = 0; wall < 14; ++wall) map[random() % side][1 + random() % (side - 1)] = 'W';
    const Terrain terrain{map};
    std::vector<int> least(std::size_t{side} * side, 9999);
    least[0] = 0;
    for (std::vector<int> before; before != least;) {
      before = least;
      for (int from = 0; from < side * side; ++from) {
        for (int to = 0; to < side * side; ++to) {
          least[to] = std::min(least[to], least[from] + step_cost(terrain, tile(from), tile(to)));
        }
      }
    }

    Pathfinder pathfinder{terrain};
    for (int goal = 0; goal < side * side; ++goal) {
      int cost = 0;
      glm::ivec2 at{0, 0};
      for (const glm::ivec2 next : pathfinder.find(at, tile(goal))) {
        cost += step_cost(terrain, std::exchange(at, next), next);
      }
      ASSERT_EQ(cost, least[at.y * side + at.x]) << trial;
      ASSERT_EQ(at == tile(goal), least[goal] < 9999) << trial;
    }
  }
}

}  // namespace
}  // namespace world
