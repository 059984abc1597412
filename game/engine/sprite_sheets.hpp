#pragma once

#include <cstddef>
#include <deque>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include <glm/vec2.hpp>

#include "game/engine/texture.hpp"

namespace engine {

/// A rectangle of texels.
struct Region {
  const Texture* texture = nullptr;
  glm::ivec2 corner{};
  glm::ivec2 size{};
};

/// The frames of an animation, side by side.
struct Sheet {
  Region first_frame;
  int frame_count = 1;
  int ticks_per_frame = 8;

  /// The index wraps around.
  Region frame(unsigned index) const {
    Region region = first_frame;
    region.corner.x += static_cast<int>(index % frame_count) * region.size.x;
    return region;
  }
  Region frame_at_tick(unsigned tick) const { return frame(tick / ticks_per_frame); }
};

/// Loads `NAME.png` with `NAME.toml` and packs the sheets into one texture, so that any mix of
/// them is a single draw call. Bad art costs a warning, never the game: a sheet that does not fit
/// or has no usable metadata gets its own texture, and an unreadable one is a placeholder.
class SpriteSheets {
 public:
  SpriteSheets(const std::filesystem::path& folder, std::span<const std::string> names,
               int atlas_side);
  SpriteSheets(const SpriteSheets&) = delete;
  SpriteSheets& operator=(const SpriteSheets&) = delete;

  const Sheet& operator[](const std::string& name) const { return sheets_.at(name); }
  const std::vector<std::string>& warnings() const { return warnings_; }
  std::size_t texture_bytes() const;

 private:
  /// A deque, because sheets point into it as it grows.
  std::deque<Texture> textures_;
  std::map<std::string, Sheet> sheets_;
  std::vector<std::string> warnings_;
};

/// The picture, or a loud chequerboard and a line in `warnings`.
Image load_or_placeholder(const std::filesystem::path& path, std::vector<std::string>& warnings);

}  // namespace engine
