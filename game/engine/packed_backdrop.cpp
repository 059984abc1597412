#include "game/engine/packed_backdrop.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <string>

namespace engine {
namespace {

constexpr const char* place_bands = R"glsl(
uniform vec4 places[16];  // The first texel, then the top and bottom on the screen.
uniform vec4 bands[16];   // The first and last row, the first one's row in the atlas, the width.
flat out vec2 first_texel;
flat out ivec4 band;
void main() {
  vec4 place = places[gl_InstanceID];
  first_texel = place.xy;
  band = ivec4(bands[gl_InstanceID]);
  float y = gl_VertexID < 2 ? place.z : place.w;
  gl_Position = vec4((gl_VertexID & 1) * 2 - 1, 1.0 - y * 2.0, 0.0, 1.0);
}
)glsl";

constexpr const char* unpack_texels = R"glsl(
uniform sampler2D atlas;
uniform sampler2D palette;
flat in vec2 first_texel;
flat in ivec4 band;
out vec4 color;
void main() {
  ivec2 texel = texel_here(first_texel, band.w);
  // The sampler's own clamping knows nothing of the neighbours in the atlas.
  texel.y = clamp(texel.y, band.x, band.y) - band.x + band.z;
  int bits = int(texelFetch(atlas, texel, 0).r * 255.0 + 0.5);
  vec4 opaque = texelFetch(palette, ivec2(bits >> 4, 0), 0);
  // Rounded to bytes, as a picture with its colours baked in would be.
  color = floor(opaque * float((bits & 15) * 17) + 0.5) * (1.0 / 255.0);
}
)glsl";

/// From the first row that has such a texel to the last, with an open end where that is an edge.
template <typename Predicate>
std::pair<float, float> rows_with(const BackdropLayer& layer, Predicate is_such) {
  float from = INFINITY;
  float to = -INFINITY;
  for (int y = 0; y < layer.size.y; ++y) {
    if (std::ranges::none_of(layer.row(y), is_such)) continue;
    from = std::min(from, y == 0 ? -INFINITY : static_cast<float>(y));
    to = y + 1 == layer.size.y ? INFINITY : static_cast<float>(y + 1);
  }
  return {from, to};
}

}  // namespace

PackedBackdrop::Band PackedBackdrop::crop(const BackdropLayer& layer, int atlas_row) {
  Band band{layer.size, layer.parallax, 0, layer.size.y - 1, atlas_row};
  const auto repeats = [&](int y) { return std::ranges::equal(layer.row(y), layer.row(y + 1)); };
  while (band.first_row < band.last_row && repeats(band.first_row)) ++band.first_row;
  while (band.first_row < band.last_row && repeats(band.last_row - 1)) --band.last_row;
  std::tie(band.visible_from, band.visible_to) =
      rows_with(layer, [](std::uint8_t texel) { return texel != 0; });
  std::tie(band.see_through_from, band.see_through_to) =
      rows_with(layer, [](std::uint8_t texel) { return texel % 16 != 15; });
  return band;
}

PackedBackdrop::PackedBackdrop(std::span<const BackdropLayer> layers, const Palette& palette)
    : shader_{place_bands, std::string{texel_glsl} + unpack_texels} {
  assert(!layers.empty() && layers.size() <= max_layers);
  glm::ivec2 size{1, 0};
  for (const BackdropLayer& layer : layers) size.x = std::max(size.x, layer.size.x);
  std::vector<std::uint8_t> texels;
  for (const BackdropLayer& layer : layers) {
    const Band& band = bands_.emplace_back(crop(layer, size.y));
    for (int y = band.first_row; y <= band.last_row; ++y) {
      texels.insert(texels.end(), layer.row(y).begin(), layer.row(y).end());
      texels.resize(static_cast<std::size_t>(++size.y) * size.x);
    }
  }
  atlas_.emplace(size, texels.data(), TextureFormat{.channels = 1});
  palette_.emplace(glm::ivec2{palette.size(), 1}, palette.data(), TextureFormat{});
}

void PackedBackdrop::draw(Device& device, Canvas canvas, Rect view) const {
  std::array<glm::vec4, max_layers> places{};
  std::array<glm::vec4, max_layers> bands{};
  // A pixel of slack, so that no rounding can drop a row that the shader would have coloured.
  const float slack = 1.0F / canvas.size.y;
  // Front to back, each layer narrows the part of the screen where those behind it can show.
  float open_from = 0;
  float open_to = 1;
  for (std::size_t index = bands_.size(); index-- > 0;) {
    const Band& band = bands_[index];
    const glm::vec2 first = first_texel(band.size, band.parallax, view);
    const auto on_screen = [&](float row) { return (row - first.y) / view.size.y; };
    const float top = std::max(open_from, on_screen(band.visible_from) - slack);
    const float bottom = std::min(open_to, on_screen(band.visible_to) + slack);
    if (top < bottom) places[index] = {first, top, bottom};
    bands[index] = {band.first_row, band.last_row, band.atlas_row, band.size.x};
    open_from = std::max(open_from, on_screen(band.see_through_from) - slack);
    open_to = std::min(open_to, on_screen(band.see_through_to) + slack);
  }

  aim(shader_, canvas, view);
  shader_.set("places", places);
  shader_.set("bands", bands);
  shader_.set("atlas", *atlas_, 0);
  shader_.set("palette", *palette_, 1);
  device.draw_quads(static_cast<int>(bands_.size()), Blend::over);
}

}  // namespace engine
