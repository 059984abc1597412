#include "game/scenes/data/backdrop_file.hpp"

#include <algorithm>

#include "game/engine/packed_backdrop.hpp"
#include "game/engine/reference/plain_backdrop.hpp"

namespace scenes {
namespace {

using engine::Fields;

constexpr std::size_t max_texels = 32'000'000;

struct BackdropFile {
  struct Layer {
    std::string picture;
    float parallax = 1;
  };
  std::vector<engine::Color> palette{engine::Color{20, 22, 44}};
  std::vector<Layer> layers;
};

void read_backdrop(Fields& file, BackdropFile& backdrop) {
  file.colors("palette", backdrop.palette);
  if (backdrop.palette.size() > engine::Palette{}.size()) {
    file.reject("palette", "palette takes at most 16 colours");
  }
  file.list("layers", backdrop.layers, engine::Backdrop::max_layers,
            [](Fields& fields, BackdropFile::Layer& layer) {
              fields.text("picture", layer.picture);
              fields.number("parallax", layer.parallax, -8, 8);
            });
}

}  // namespace

std::unique_ptr<engine::Backdrop> load_backdrop(engine::Assets& assets, const std::string& name,
                                                bool packed) {
  BackdropFile file;
  assets.merge("backdrops/" + name + ".toml", file, read_backdrop);
  engine::Palette palette;
  std::ranges::copy(file.palette, palette.begin());
  std::vector<engine::BackdropLayer> layers;
  layers.reserve(file.layers.size());
  std::size_t texels = 0;
  for (const auto& [picture, parallax] : file.layers) {
    const engine::Image image = assets.image("backdrops/" + picture);
    texels += image.pixels.size();
    if (texels > max_texels) {
      assets.warn("backdrop \"" + name + "\" has over 32 million pixels; skipping its last layers");
      break;
    }
    layers.push_back(engine::BackdropLayer::encode(image, parallax));
  }
  if (layers.empty()) {
    layers.push_back(engine::BackdropLayer::encode(engine::Image::filled({1, 1}, {0, 0, 0}), 0));
  }

  try {
    if (packed) return std::make_unique<engine::PackedBackdrop>(layers, palette);
  } catch (const std::runtime_error& error) {
    assets.warn("backdrop \"" + name + "\" stays unpacked: " + error.what());
  }
  return std::make_unique<engine::reference::PlainBackdrop>(layers, palette);
}

}  // namespace scenes
