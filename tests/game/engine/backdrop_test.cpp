#include <random>

#include "game/engine/packed_backdrop.hpp"
#include "game/engine/reference/plain_backdrop.hpp"
#include "game/scenes/data/backdrop_file.hpp"
#include "tests/support/drawing.hpp"

namespace engine {
namespace {

class Backdrops : public Drawing {
 protected:
  Image draw(const Backdrop& backdrop, glm::ivec2 pixels, Rect view) {
    canvas(pixels).clear({0, 0, 0});
    device.begin_counting();
    backdrop.draw(device, screen.canvas(), view);
    Device::end_counting();
    return screen.canvas().read_pixels();
  }
};

TEST_F(Backdrops, TheGamesAreTheSameAtAnyShapeInAThirtySecondOfTheMemory) {
  Assets assets{game_assets};
  for (const char* name : {"title", "graveyard", "meadow"}) {
    screen.resize({1, 1});
    const std::size_t none = Texture::total_bytes();
    const auto packed = scenes::load_backdrop(assets, name, true);
    const std::size_t packed_bytes = Texture::total_bytes() - none;
    const auto plain = scenes::load_backdrop(assets, name, false);
    EXPECT_GE(Texture::total_bytes() - none - packed_bytes, 32 * packed_bytes);

    for (const glm::ivec2 size : {glm::ivec2{320, 180}, {701, 133}, {97, 411}}) {
      const Rect view = Rect::around({1234.5F, 0}, glm::vec2{size} * 3.3F);
      const Image expected = draw(*plain, size, view);
      const std::uint64_t plain_fragments = device.fragments();
      EXPECT_EQ(differing_pixels(draw(*packed, size, view), expected), 0) << name << size.x;
      EXPECT_LT(3 * device.fragments(), plain_fragments);
    }
  }
}

TEST_F(Backdrops, AnyLayersAreTheSamePacked) {
  std::mt19937 random{1};
  const auto byte = [&] { return static_cast<std::uint8_t>(random()); };
  Palette palette;
  for (Color& color : palette) color = {byte(), byte(), byte()};
  for (int trial = 0; trial < 25; ++trial) {
    std::vector<BackdropLayer> layers;
    for (auto count = 1 + random() % 4; count > 0; --count) {
      // Stretches of rows that are clear, solid or neither.
      Image image{{1 + random() % 9, 1 + random() % 30}};
      for (unsigned y = 0, kind = 0; y < static_cast<unsigned>(image.size.y); ++y) {
        if (y == 0 || random() % 8 == 0) kind = random() % 3;
        for (int x = 0; x < image.size.x; ++x) {
          image.pixels.push_back(kind == 0   ? transparent
                                 : kind == 1 ? Color{}
                                             : Color{0, byte(), 0, byte()});
        }
      }
      layers.push_back(BackdropLayer::encode(image, byte() / 100.0F));
    }
    const Rect view = Rect::around({-byte(), byte() % 9}, {33, 5 + byte() % 60});
    EXPECT_EQ(differing_pixels(draw(PackedBackdrop{layers, palette}, {40, 50}, view),
                               draw(reference::PlainBackdrop{layers, palette}, {40, 50}, view)),
              0)
        << trial;
  }
}

}  // namespace
}  // namespace engine
