#include "game/world/world.hpp"

#include <map>

#include <glm/geometric.hpp>
#include <gtest/gtest.h>

#include "game/world/crowd_rules.hpp"
#include "game/world/pilot.hpp"

namespace world {
namespace {

Tuning harmless_lantern() {
  Tuning tuning;
  tuning.pulse.damage = 0;
  return tuning;
}

World& stand(World& world, int ticks) {
  while (ticks-- > 0) world.tick({});
  return world;
}

std::uint64_t hash_after_walking(int ticks, const Tuning& tuning, const WorldOptions& options) {
  Level level;
  level.map[12][19] = level.map[14][20] = 'T';
  World world{tuning, level, options};
  while (world.now() < ticks) world.tick(walk_a_ring(world.now()));
  return world.state_hash();
}

std::map<std::uint32_t, glm::vec2> positions_by_serial(const World& world) {
  std::map<std::uint32_t, glm::vec2> positions;
  for (Slot slot = 0; slot < world.horde().grid().size(); ++slot) {
    positions[world.horde().at(slot).serial] = world.horde().grid().position(slot);
  }
  return positions;
}

// A change to the rules changes this hash; say why in the commit.
TEST(World, TheStateIsPinnedOnEveryInstructionSetAndLayout) {
  Tuning tuning{.enemies = {{"slow", 20}, {"fast", 60}}};
  tuning.companions = {{"a", Ability::shot}, {"b", Ability::blast}, {"c", Ability::cleave}};
  const WorldOptions plain{.endless = 2000, .steady = true, .split_horde = false};
  constexpr std::uint64_t pinned = 0x9482a22a8da7b0cU;
  EXPECT_EQ(hash_after_walking(600, tuning, plain), pinned);
  for (const InstructionSet instructions : {InstructionSet::baseline, best_instruction_set()}) {
    const WorldOptions split{.endless = 2000, .steady = true, .instructions = instructions};
    EXPECT_EQ(hash_after_walking(600, tuning, split), pinned);
  }
}

TEST(World, TheSeedDecidesTheMixOfKinds) {
  const Tuning tuning{.enemies = {{"slow", 10}, {"fast", 40}}};
  EXPECT_NE(hash_after_walking(10, tuning, {.endless = 200, .seed = 1}),
            hash_after_walking(10, tuning, {.endless = 200, .seed = 2}));
}

TEST(World, ARestartGivesTheSameNightAgain) {
  World world{{}, {}, {}};
  const std::uint64_t first = stand(world, 1500).state_hash();
  world.restart();
  EXPECT_EQ(stand(world, 1500).state_hash(), first);
}

TEST(World, ALargeHordeFillsTheScreenAndMostOfItWaitsBeyond) {
  int on_screen = 0;
  for (const auto& [serial, at] : positions_by_serial({{}, {}, {.endless = 10'000}})) {
    on_screen += std::abs(at.x) < 320 && std::abs(at.y) < 180;
  }
  EXPECT_GT(on_screen, 1000);
  EXPECT_LT(on_screen, 2000);
}

TEST(World, EveryEnemyMovesEveryTick) {
  World world{harmless_lantern(), {}, {.endless = 20'000, .steady = true}};
  const auto before = positions_by_serial(stand(world, 30));
  for (const auto& [serial, at] : positions_by_serial(stand(world, 1))) {
    ASSERT_NE(at, before.at(serial)) << serial;
  }
}

TEST(World, ACrowdClosesInWithoutCollapsingIntoAPoint) {
  World world{harmless_lantern(), {}, {.endless = 300, .steady = true}};
  const auto positions = positions_by_serial(stand(world, 900));
  float gaps = 0;
  for (const auto& [serial, at] : positions) {
    float nearest = 1e9F;
    for (const auto& [other, there] : positions) {
      if (other != serial) nearest = std::min(nearest, glm::distance(at, there));
    }
    gaps += nearest;
    EXPECT_LT(glm::length(at), spiral_radius(40, 300));
  }
  EXPECT_GT(gaps / 300, crowd::spacing / 2);
}

TEST(World, WavesSendExactlyTheirCountsAndDawnWins) {
  World world{{}, {.dawn_s = 5, .waves = {{0, 7, 0, 2}, {0, 500, 3, 1}}}, {}};
  EXPECT_EQ(stand(world, 180).horde().grid().size(), 7U);
  EXPECT_EQ(stand(world, 60).horde().grid().size(), 507U);
  EXPECT_EQ(world.outcome(), Outcome::undecided);
  EXPECT_EQ(stand(world, 60).outcome(), Outcome::won);
}

TEST(World, AFlareBurnsWhatIsInReachAndThenHasToRecharge) {
  World world{harmless_lantern(), {}, {.endless = 20}};
  world.tick({.flare = true});
  EXPECT_EQ(world.player().kills, 20);
  world.tick({.flare = true});
  EXPECT_EQ(world.player().flared_at, 1);
  EXPECT_GT(glm::length(positions_by_serial(world).at(20)), 370);
}

TEST(World, GemsBuyAnUpgradeWhileTheNightWaits) {
  Tuning tuning = harmless_lantern();
  tuning.growth.lure = 200;
  World world{tuning, {}, {.endless = 10}};
  world.tick({.flare = true});
  const std::int32_t stopped_at = stand(world, 100).now();
  ASSERT_EQ(world.growth().offers().size(), 3U);
  EXPECT_EQ(stand(world, 5).now(), stopped_at);
  const Upgrade chosen = world.growth().offers()[2];
  world.tick({.choice = 2});
  EXPECT_EQ(world.growth().rank(chosen), 1);
  EXPECT_EQ(stand(world, 60).growth().xp(), 10 - tuning.growth.xp_per_level);
}

TEST(World, ASlamHitsWhoeverStaysAndMissesWhoeverWalksOrStrikesFirst) {
  Tuning tuning = harmless_lantern();
  tuning.enemies = {{.name = "elite", .speed = 1, .elite = true}};
  const auto health_after = [&](const Input& input) {
    World world{tuning, {}, {.endless = 1}};
    EXPECT_EQ(stand(world, 1).slams().size(), 1U);
    for (int tick = 0; tick < tuning.wind_up_ticks; ++tick) world.tick(input);
    return world.player().health;
  };
  EXPECT_EQ(health_after({}), 100 - tuning.slam.damage);
  EXPECT_EQ(health_after({.move = {0, 1}}), 100);
  EXPECT_EQ(health_after({.flare = true}), 100);
}

TEST(World, ThePlayerStaysOnTheMapAndIsStoppedByAWall) {
  World world{{}, {.map = {".....", ".....", ".....", "WWWWW", "....."}}, {.endless = 0}};
  for (int tick = 0; tick < 300; ++tick) world.tick({.move = {0.1F, 1}});
  EXPECT_LT(world.player().position.y, Terrain::tile_size);
  for (int tick = 0; tick < 300; ++tick) world.tick({.move = {-1, -1}});
  EXPECT_EQ(world.player().position, -world.terrain().half_size());
}

}  // namespace
}  // namespace world
