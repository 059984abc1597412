#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "game/engine/sprite_sheets.hpp"

namespace scenes {

enum class Pose { idle, walk, attack };
constexpr std::array<const char*, 3> pose_names{"idle", "walk", "attack"};

enum class Ink { text, faint, accent, panel, health, gem, flame, danger, magic, mend, rain };
constexpr std::array<const char*, 11> ink_names{"text",   "faint", "accent", "panel",
                                                "health", "gem",   "flame",  "danger",
                                                "magic",  "mend",  "rain"};

/// colors.toml as it is written, with every ink there and valid.
using InkTexts = std::map<std::string, std::string>;
InkTexts load_inks(engine::Assets& assets);

/// Which frame shows an actor, and which colour an ink is.
class Looks {
 public:
  virtual ~Looks() = default;

  /// `actor` is an index into the names that it was made with.
  virtual engine::Region frame(std::size_t actor, Pose pose, unsigned tick) const = 0;
  virtual engine::Color color(Ink ink) const = 0;
};

/// Works every answer out at load, so that a frame only indexes arrays.
class FlatLooks final : public Looks {
 public:
  FlatLooks(const engine::SpriteSheets& sheets, std::span<const std::string> actors,
            const InkTexts& inks);

  engine::Region frame(std::size_t actor, Pose pose, unsigned tick) const override {
    const Clip& clip = clips_[actor][static_cast<std::size_t>(pose)];
    return frames_[clip.first + tick / clip.ticks_per_frame % clip.length];
  }
  engine::Color color(Ink ink) const override { return colors_[static_cast<std::size_t>(ink)]; }

 private:
  struct Clip {
    unsigned first, length, ticks_per_frame;
  };

  Clip flatten(const engine::Sheet& sheet, const std::string& animation);

  std::vector<engine::Region> frames_;
  std::vector<std::array<Clip, pose_names.size()>> clips_;
  std::array<engine::Color, ink_names.size()> colors_;
};

}  // namespace scenes
