#include <random>

#include "game/engine/shelf_packer.hpp"
#include "game/engine/sprite_batch.hpp"
#include "game/engine/sprite_cache.hpp"
#include "game/engine/sprite_sheets.hpp"
#include "tests/support/drawing.hpp"

namespace engine {
namespace {

namespace fs = std::filesystem;

TEST(ShelfPacker, NothingOverlapsOrSticksOut) {
  std::mt19937 random{1};
  for (int trial = 0; trial < 100; ++trial) {
    std::vector<glm::ivec2> sizes(random() % 20);
    for (glm::ivec2& size : sizes) size = {1 + random() % 40, 1 + random() % 20};
    const auto corners = pack_shelves(sizes, 32);
    std::vector<int> owners(std::size_t{32} * 32);
    for (std::size_t index = 0; index < sizes.size(); ++index) {
      if (!corners[index]) continue;
      const glm::ivec2 end = *corners[index] + sizes[index];
      ASSERT_LE(std::max(end.x, end.y), 32);
      for (int y = corners[index]->y; y < end.y; ++y) {
        for (int x = corners[index]->x; x < end.x; ++x) ASSERT_EQ(++owners[y * 32 + x], 1);
      }
    }
  }
}

class Sprites : public Drawing {
 protected:
  /// Ten sprites of two kinds, in turn.
  Image draw(Assets& assets, int atlas_side = 512) {
    const SpriteSheets sheets{assets, {"shambler", "wraith"}, atlas_side};
    canvas({160, 24}).clear({0, 0, 0});
    SpriteBatch batch{device};
    device.begin_frame();
    batch.begin({{0, 0}, {160, 24}});
    for (unsigned index = 0; index < 10; ++index) {
      const Region frame = sheets[index % 2 == 0 ? "shambler" : "wraith"].frame(index / 2);
      batch.add(frame, {{index * 15, 0}, frame.size});
    }
    batch.flush();
    return screen.canvas().read_pixels();
  }
  void copy_in(const char* from, const std::string& to) const {
    write_mod(to, "");
    fs::copy_file(fs::path{game_assets} / from, mods.path() / to,
                  fs::copy_options::overwrite_existing);
  }
};

TEST_F(Sprites, WhatDoesNotFitStandsAloneWithAWarningAndTheSamePixels) {
  Assets assets{game_assets};
  const Image packed = draw(assets);
  EXPECT_EQ(device.draw_calls(), 1);
  EXPECT_TRUE(assets.warnings().empty());
  EXPECT_NE(packed.at(7, 8), (Color{0, 0, 0}));

  EXPECT_EQ(differing_pixels(draw(assets, 1), packed), 0);
  EXPECT_EQ(device.draw_calls(), 10);
  EXPECT_EQ(assets.warnings().size(), 2U);
}

TEST_F(Sprites, ASheetWithoutMetadataStandsAloneWithAWarning) {
  for (const char* name : {"sprites/shambler.png", "sprites/shambler.toml", "sprites/wraith.png"})
    copy_in(name, name);
  Assets assets{mods.path()};
  draw(assets);
  EXPECT_EQ(device.draw_calls(), 10);
  EXPECT_TRUE(contains(assets.warnings().at(1), "\"wraith\" stays out of the atlas"));
}

TEST_F(Sprites, TheLastModWinsAndJoinsTheAtlas) {
  copy_in("sprites/skitter.png", "a/sprites/shambler.png");
  copy_in("sprites/wraith.png", "b/sprites/shambler.png");
  Assets assets{game_assets, mods.path()};
  const Image image = draw(assets);
  EXPECT_EQ(device.draw_calls(), 1);
  for (int y = 0; y < 24; ++y) EXPECT_EQ(image.at(7, y), image.at(15 + 7, y));
}

TEST_F(Sprites, ADamagedPictureGivesWayToTheOneBeneathOrAPlaceholder) {
  write_mod("sprites/shambler.png", "not a picture");
  Assets plain{game_assets};
  Assets modded{game_assets, mods.path()};
  EXPECT_EQ(differing_pixels(draw(modded), draw(plain)), 0);
  EXPECT_TRUE(contains(modded.warnings().at(0), "shambler.png"));

  Assets alone{mods.path()};
  EXPECT_EQ(draw(alone).at(1, 1), (Color{255, 0, 255}));
}

TEST_F(Sprites, ACachePaintsEachCombinationOnceAndCountsItsUse) {
  SpriteCache cache{{4, 4}, {2, 3, 5}};
  EXPECT_EQ(cache.find({0, 0, 0}), nullptr);
  const std::size_t bytes_before = Texture::total_bytes();
  std::set<std::vector<int>> painted;
  cache.prerender(
      [&](SpriteCache::Variant variant, Rect) { painted.emplace(variant.begin(), variant.end()); });
  EXPECT_EQ(painted.size(), 30U);

  std::set<std::pair<int, int>> corners;
  for (const std::vector<int>& variant : painted) {
    const glm::ivec2 corner = cache.find({variant[0], variant[1], variant[2]})->corner;
    corners.emplace(corner.x, corner.y);
  }
  EXPECT_EQ(corners.size(), 30U);
  EXPECT_EQ(cache.find({0, 3, 0}), nullptr);
  const auto [sprites, bytes, hits, misses] = cache.statistics();
  EXPECT_EQ((std::vector{sprites, hits, misses}), (std::vector<std::size_t>{30, 30, 1}));
  EXPECT_EQ(bytes, Texture::total_bytes() - bytes_before);

  cache.clear();
  EXPECT_EQ(cache.find({0, 0, 0}), nullptr);
  EXPECT_EQ(Texture::total_bytes(), bytes_before);
}

}  // namespace
}  // namespace engine
