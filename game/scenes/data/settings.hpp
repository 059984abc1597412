#pragma once

#include <map>
#include <string>

#include "game/engine/assets.hpp"

namespace scenes {

/// Switches of settings.toml by name, such as `render_scale`, with values that replace the file's.
using Overrides = std::map<std::string, std::string>;

struct BarRules {
  int linger_ticks = 50;
  int fade_ticks = 30;
  /// This close to the keeper, a hurt enemy keeps its bar.
  float near = 56;
};

/// settings.toml says what each is. Every false chooses a plain reference path.
struct Settings {
  int render_scale = 2;
  bool small_emissive = true;
  bool baked_noise = true;
  bool atlas = true;
  bool layers = true;
  bool flat_looks = true;
  bool split_horde = true;
  bool selective_bars = true;
  bool grid_tactics = true;
  bool packed_backdrops = true;
  bool still_pause = true;
  bool sprite_cache = true;

  int atlas_side = 512;
  int rain_drops = 160;
  BarRules bars;
};

/// A bad override throws, since it was just typed and a benchmark must not ignore it.
Settings load_settings(engine::Assets& assets, const Overrides& overrides);

}  // namespace scenes
