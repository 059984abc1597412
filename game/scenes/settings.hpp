#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "game/world/tuning.hpp"

namespace scenes {

/// Switches of settings.toml by name, such as `render_scale`, with values that replace the file's.
using Overrides = std::map<std::string, std::string>;

struct Settings {
  /// 2 draws four times the pixels and averages them down.
  int render_scale = 1;
  /// The largest side of the sprite atlas, in pixels.
  int atlas_side = 512;
  int rain_drops = 160;
};

/// Both throw, naming the file, the line and the key, at a value out of range or an unknown key.
Settings load_settings(const std::filesystem::path& assets, const Overrides& overrides);
world::Tuning load_tuning(const std::filesystem::path& assets);

}  // namespace scenes
