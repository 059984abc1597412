#include "game/engine/sprite_sheets.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

#include <fmt/core.h>
#include <glm/common.hpp>
#include <toml++/toml.h>

#include "game/engine/shelf_packer.hpp"

namespace engine {
namespace {

/// A pixel centre on a sprite's very edge can round to the next texel, which must be empty.
constexpr int gutter = 1;

Sheet cut_into(int frame_count, const Image& image) {
  return {.first_frame = {.size = {image.size.x / frame_count, image.size.y}},
          .frame_count = frame_count};
}

Sheet read_metadata(const std::filesystem::path& path, const Image& image) {
  const toml::table table = toml::parse_file(path.string());
  const int frame_count = table["frames"].value_or(0);
  if (frame_count < 1 || image.size.x % frame_count != 0) {
    throw std::runtime_error{fmt::format("`frames` must divide the width, {}", image.size.x)};
  }
  Sheet sheet = cut_into(frame_count, image);
  sheet.ticks_per_frame = std::max(table["ticks_per_frame"].value_or(sheet.ticks_per_frame), 1);
  return sheet;
}

struct LoadedSheet {
  std::string name;
  Image image;
};

}  // namespace

Image load_or_placeholder(const std::filesystem::path& path, std::vector<std::string>& warnings) {
  try {
    return Image::load_png(path);
  } catch (const std::runtime_error& error) {
    warnings.push_back(fmt::format("{}; using a placeholder", error.what()));
  }
  Image chequerboard = Image::filled({16, 16}, {0, 0, 0});
  const Image square = Image::filled({8, 8}, {255, 0, 255});
  chequerboard.paste(square, {0, 0});
  chequerboard.paste(square, {8, 8});
  return chequerboard;
}

SpriteSheets::SpriteSheets(const std::filesystem::path& folder, std::span<const std::string> names,
                           int atlas_side) {
  const auto stand_alone = [&](const std::string& name, const Image& image, std::string_view why) {
    warnings_.push_back(fmt::format("sheet \"{}\" stays out of the atlas: {}", name, why));
    sheets_[name].first_frame.texture = &textures_.emplace_back(image);
  };

  std::vector<LoadedSheet> candidates;
  std::vector<glm::ivec2> footprints;
  for (const std::string& name : std::set(names.begin(), names.end())) {
    Image image = load_or_placeholder(folder / (name + ".png"), warnings_);
    try {
      sheets_[name] = read_metadata(folder / (name + ".toml"), image);
    } catch (const std::runtime_error& error) {
      const int square_frames = std::max(image.size.x / image.size.y, 1);
      sheets_[name] = cut_into(square_frames, image);
      stand_alone(name, image, fmt::format("{}.toml: {}", name, error.what()));
      continue;
    }
    footprints.push_back(image.size + gutter);
    candidates.push_back({name, std::move(image)});
  }

  const std::vector<std::optional<glm::ivec2>> corners = pack_shelves(footprints, atlas_side);
  glm::ivec2 used{1, 1};
  for (std::size_t index = 0; index < corners.size(); ++index) {
    if (corners[index]) used = glm::max(used, *corners[index] + footprints[index]);
  }
  Image atlas = Image::filled(used, {0, 0, 0, 0});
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

std::size_t SpriteSheets::texture_bytes() const {
  std::size_t total = 0;
  for (const Texture& texture : textures_) total += texture.bytes();
  return total;
}

}  // namespace engine
