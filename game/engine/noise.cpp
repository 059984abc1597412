#include "game/engine/noise.hpp"

#include <array>
#include <exception>

namespace engine {
namespace {

/// reference/analytic_noise.hpp has the same in GLSL.
float lattice_value(std::uint32_t x, std::uint32_t y, std::uint32_t cells) {
  std::uint32_t hash = x % cells * 0x9E3779B1U + y % cells * 0x85EBCA77U + cells;
  hash = (hash ^ hash >> 15U) * 0x2C1B3C6DU;
  hash = (hash ^ hash >> 12U) * 0x297A2D39U;
  return static_cast<float>(hash >> 16U) / 65535;
}

struct LatticePlace {
  std::uint32_t cell;
  float fade;

  LatticePlace(int texel, std::uint32_t cells) {
    const float place = (texel + 0.5F) / NoiseTile::side * cells;
    cell = static_cast<std::uint32_t>(place);
    const float within = place - cell;
    fade = within * within * (3 - 2 * within);
  }
  float mix(float from, float to) const { return from + (to - from) * fade; }
};

using Row = std::array<float, NoiseTile::side>;

/// Blends the lattice's two rows first, so that a texel costs one more blend and no hash.
void add_octave(Row& row, int y, std::uint32_t cells, float weight) {
  const LatticePlace down{y, cells};
  Row posts{};
  for (std::uint32_t cell = 0; cell <= cells; ++cell) {
    posts[cell] =
        down.mix(lattice_value(cell, down.cell, cells), lattice_value(cell, down.cell + 1, cells));
  }
  for (int x = 0; x < NoiseTile::side; ++x) {
    const LatticePlace across{x, cells};
    row[x] += weight * across.mix(posts[across.cell], posts[across.cell + 1]);
  }
}

Row noise_row(int y, std::uint32_t cells) {
  Row row{};
  for (const int octave : {1, 2, 4}) add_octave(row, y, cells * octave, 4.0F / 7 / octave);
  return row;
}

}  // namespace

NoiseTile NoiseTile::bake() {
  NoiseTile tile;
  tile.texels.reserve(std::size_t{2} * side * side);
  for (int y = 0; y < side; ++y) {
    const Row broad = noise_row(y, broad_cells);
    const Row fine = noise_row(y, fine_cells);
    for (int x = 0; x < side; ++x) {
      for (const float value : {broad[x], fine[x]}) {
        tile.texels.push_back(static_cast<std::uint8_t>(255.99F * value));
      }
    }
  }
  return tile;
}

BakedNoise::BakedNoise(std::future<NoiseTile> baking, Assets& assets) {
  constexpr TextureFormat format{.channels = 2, .smooth = true, .repeats = true};
  try {
    tile_.emplace(glm::ivec2{NoiseTile::side}, baking.get().texels.data(), format);
  } catch (const std::exception& error) {
    assets.warn(std::string{"cannot bake the noise: "} + error.what() + "; using flat grey");
    constexpr std::array<std::uint8_t, 2> grey{128, 128};
    tile_.emplace(glm::ivec2{1}, grey.data(), format);
  }
}

std::string BakedNoise::glsl() const {
  return R"glsl(
    uniform sampler2D noise_tile;
    vec2 noise(vec2 place) { return texture(noise_tile, place).rg; }
  )glsl";
}

}  // namespace engine
