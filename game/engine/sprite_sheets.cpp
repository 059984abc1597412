#include "game/engine/sprite_sheets.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <glm/common.hpp>

#include "game/engine/shelf_packer.hpp"

namespace engine {
namespace {

/// A pixel centre on a sprite's very edge can round to the next texel, which must be empty.
constexpr int gutter = 1;

void read_metadata(Fields& file, Sheet& sheet) {
  const int frames_beneath = sheet.frame_count;
  file.number("frames", sheet.frame_count, 1, 4096);
  if (sheet.frame_count == 0) file.reject("frames", "a sheet needs `frames`");
  // They were written for another picture.
  if (sheet.frame_count != frames_beneath) sheet.animations.clear();
  file.number("ticks_per_frame", sheet.ticks_per_frame, 1, 600);
  file.table("animations", [&](Fields& animations) {
    for (const std::string& name : animations.keys()) {
      animations.numbers(name, sheet.animations[name], 0, sheet.frame_count - 1);
      if (sheet.animations[name].empty()) animations.reject(name, name + " needs a frame");
    }
  });
}

/// Returns whether the metadata fits the picture. If not, the frames are taken to be square.
bool cut(Assets& assets, const std::string& name, glm::ivec2 size, Sheet& sheet) {
  sheet.frame_count = 0;
  const bool is_described = assets.merge("sprites/" + name + ".toml", sheet, read_metadata) &&
                            size.x % sheet.frame_count == 0;
  if (!is_described) sheet = {.frame_count = std::max(size.x / size.y, 1)};
  sheet.first_frame.size = {size.x / sheet.frame_count, size.y};
  return is_described;
}

}  // namespace

SpriteSheets::SpriteSheets(Assets& assets, const std::set<std::string>& names, int atlas_side) {
  const auto stand_alone = [&](const std::string& name, const Image& image, std::string_view why) {
    if (atlas_side > 0)
      assets.warn(fmt::format("sheet \"{}\" stays out of the atlas: {}", name, why));
    sheets_[name].first_frame.texture = &textures_.emplace_back(image);
  };

  std::vector<std::pair<std::string, Image>> candidates;
  std::vector<glm::ivec2> footprints;
  for (const std::string& name : names) {
    Image image = assets.image("sprites/" + name + ".png");
    image.premultiply();
    if (cut(assets, name, image.size, sheets_[name])) {
      footprints.push_back(image.size + gutter);
      candidates.emplace_back(name, std::move(image));
    } else {
      stand_alone(name, image,
                  fmt::format("it needs a {}.toml whose `frames` divides its width, {}", name,
                              image.size.x));
    }
  }

  const std::vector<std::optional<glm::ivec2>> corners = pack_shelves(footprints, atlas_side);
  glm::ivec2 used{1, 1};
  for (std::size_t index = 0; index < corners.size(); ++index) {
    if (corners[index]) used = glm::max(used, *corners[index] + footprints[index]);
  }
  Image atlas = Image::filled(used, transparent);
  for (std::size_t index = 0; index < corners.size(); ++index) {
    const auto& [name, image] = candidates[index];
    if (!corners[index]) {
      stand_alone(name, image, fmt::format("no room in {0}x{0}", atlas_side));
      continue;
    }
    atlas.paste(image, *corners[index]);
    sheets_[name].first_frame.corner = *corners[index];
  }
  const Texture& shared = textures_.emplace_back(atlas);
  for (auto& [name, sheet] : sheets_) {
    if (sheet.first_frame.texture == nullptr) sheet.first_frame.texture = &shared;
  }
}

}  // namespace engine
