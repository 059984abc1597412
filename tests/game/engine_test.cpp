#include <fstream>
#include <random>

#include "game/engine/headless.hpp"
#include "game/engine/screen_pass.hpp"
#include "game/engine/shelf_packer.hpp"
#include "game/engine/sprite_batch.hpp"
#include "tests/support/checks.hpp"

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

class Drawing : public testing::Test {
 protected:
  Drawing() { fs::copy(PROJECT_ROOT "/game/assets/sprites", folder.path()); }

  /// Ten sprites of two kinds, in turn.
  Image draw(const SpriteSheets& sheets) {
    const RenderTarget target{{160, 24}};
    const Texture black{Image::filled({320, 48}, {0, 0, 0})};
    target.canvas().bind();
    ScreenPass::resolve().draw(device, black);
    SpriteBatch batch{device};
    device.begin_frame();
    batch.begin({{0, 0}, {160, 24}});
    for (unsigned index = 0; index < 10; ++index) {
      const Region frame = sheets[names[index % 2]].frame(index / 2);
      batch.add(frame, {{index * 15, 0}, frame.size});
    }
    batch.flush();
    device.end_frame();
    return target.canvas().read_pixels();
  }

  const HeadlessContext context;
  Device device;
  const ScratchFolder folder;
  const std::vector<std::string> names{"shambler", "wraith"};
};

TEST_F(Drawing, TheAtlasGivesTheSamePixelsInOneCall) {
  const SpriteSheets apart{folder.path(), names, 1};
  const Image expected = draw(apart);
  EXPECT_EQ(device.draw_calls(), 10);
  EXPECT_EQ(apart.warnings().size(), 2U);

  const SpriteSheets packed{folder.path(), names, 512};
  EXPECT_TRUE(draw(packed).pixels == expected.pixels);
  EXPECT_EQ(device.draw_calls(), 1);
  EXPECT_EQ(device.fragments(), 5U * 14 * 17 + 5U * 14 * 19);
  EXPECT_TRUE(packed.warnings().empty());
  EXPECT_NE(expected.at(7, 8), (Color{0, 0, 0}));
}

TEST_F(Drawing, ASheetWithoutMetadataStandsAloneWithAWarning) {
  fs::remove(folder / "wraith.toml");
  const SpriteSheets sheets{folder.path(), names, 512};
  draw(sheets);
  EXPECT_EQ(device.draw_calls(), 10);
  ASSERT_EQ(sheets.warnings().size(), 1U);
  EXPECT_TRUE(contains(sheets.warnings()[0], "wraith.toml"));
}

TEST_F(Drawing, ADamagedPictureBecomesAPlaceholder) {
  std::ofstream{folder / "shambler.png"} << "not a picture";
  const SpriteSheets sheets{folder.path(), names, 512};
  EXPECT_EQ(draw(sheets).at(1, 1), (Color{255, 0, 255}));
  EXPECT_TRUE(contains(sheets.warnings().at(0), "shambler.png"));
}

TEST_F(Drawing, ResolvingAveragesFourTexels) {
  Image source = Image::filled({2, 2}, {0, 0, 0});
  source.at(1, 0) = {200, 100, 40};
  const Texture texture{source};
  const RenderTarget target{{1, 1}};
  target.canvas().bind();
  ScreenPass::resolve().draw(device, texture);
  EXPECT_EQ(target.canvas().read_pixels().at(0, 0), (Color{50, 25, 10}));
}

}  // namespace
}  // namespace engine
