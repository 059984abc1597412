#include "game/engine/reference/analytic_noise.hpp"
#include "game/engine/screen_pass.hpp"
#include "tests/support/drawing.hpp"

namespace engine {
namespace {

class StormNoise : public Drawing {
 protected:
  /// Broad as red and fine as green, with the tile's edges crossing in the middle.
  Image draw(const Noise& noise) {
    const ScreenPass pass{noise.glsl() +
                          "void main() { color = vec4(noise(screen * 0.5 - 0.25), 0, 1); }"};
    const Canvas target = canvas({400, 400});
    pass.use();
    noise.bind(pass);
    ScreenPass::draw(device, target);
    return target.read_pixels();
  }

  Assets assets{game_assets};
};

int distance(Color one, Color other) {
  return std::max(std::abs(one.red - other.red), std::abs(one.green - other.green));
}

TEST_F(StormNoise, TheTileIsCloseToTheAnalyticShader) {
  const Image baked = draw(BakedNoise{std::async(NoiseTile::bake), assets});
  const Image exact = draw(reference::AnalyticNoise{});
  int contrast = 0;
  for (std::size_t index = 0; index < baked.pixels.size(); ++index) {
    ASSERT_LE(distance(baked.pixels[index], exact.pixels[index]), 4) << index;
    contrast = std::max(contrast, distance(baked.pixels[index], baked.pixels[0]));
  }
  EXPECT_GT(contrast, 80);
}

TEST_F(StormNoise, ItsEdgesAreNoRougherThanItsMiddle) {
  const Image image = draw(BakedNoise{std::async(NoiseTile::bake), assets});
  const auto roughness = [&](int line) {
    int sum = 0;
    for (int along = 0; along < 400; ++along) {
      sum += distance(image.at(line - 1, along), image.at(line, along)) +
             distance(image.at(along, line - 1), image.at(along, line));
    }
    return sum;
  };
  EXPECT_LE(roughness(200), roughness(110));
}

TEST_F(StormNoise, AFailedBakeGivesFlatGreyAndAWarning) {
  const auto fail = []() -> NoiseTile { throw std::bad_alloc{}; };
  const Image image = draw(BakedNoise{std::async(fail), assets});
  EXPECT_EQ(differing_pixels(image, Image::filled(image.size, {128, 128, 0})), 0);
  EXPECT_TRUE(contains(assets.warnings().at(0), "flat grey"));
}

}  // namespace
}  // namespace engine
