#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>

#include "game/engine/assets.hpp"
#include "game/engine/sheet.hpp"

namespace engine {

/// Loads `sprites/NAME.png` with `NAME.toml` and packs the sheets into one texture, so that any
/// mix of them is a single draw call. One that does not fit, or has no usable metadata, gets its
/// own texture and a warning.
class SpriteSheets {
 public:
  /// With an `atlas_side` of 0, every sheet gets its own texture and no warning.
  SpriteSheets(Assets& assets, const std::set<std::string>& names, int atlas_side);

  const Sheet& operator[](const std::string& name) const { return sheets_.at(name); }

 private:
  /// A deque, because sheets point into it as it grows.
  std::deque<Texture> textures_;
  std::map<std::string, Sheet> sheets_;
};

}  // namespace engine
