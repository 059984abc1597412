#pragma once

#include <array>
#include <string>

#include "game/engine/assets.hpp"
#include "game/world/level.hpp"

namespace scenes {

/// In playing order. The last is the endless night.
constexpr std::array<const char*, 4> level_names{"meadow", "graveyard", "keep", "horde"};
constexpr std::size_t endless_level = 3;

struct PropKind {
  /// On a map.
  char letter;
  const char* sheet;
  /// How far its flame shines. The frames of one that has none are variants, not an animation.
  float light_radius = 0;
};

constexpr std::array<PropKind, 9> prop_kinds{{{'S', "stone"},
                                              {'T', "tree"},
                                              {'R', "rock"},
                                              {'G', "grave"},
                                              {'W', "wall"},
                                              {'A', "tent"},
                                              {'P', "logs"},
                                              {'L', "lamp", 64},
                                              {'F', "fire", 90}}};

/// What `levels/NAME.toml` holds: a level, and how it looks.
struct Place {
  world::Level level;
  std::string title = "Nowhere";
  std::string blurb;
  /// A picture that tiles.
  std::string ground = "ground.png";
  engine::Color moonlight{72, 90, 148};
  /// From 0 to 1.
  float fog = 0.3F;
};

Place load_place(engine::Assets& assets, const std::string& name, const world::Tuning& tuning);

}  // namespace scenes
