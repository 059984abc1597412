#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

#include <glm/vec2.hpp>

#include "game/engine/color.hpp"

namespace engine {

/// Pixels in memory, top row first.
struct Image {
  glm::ivec2 size{};
  std::vector<Color> pixels;

  static Image filled(glm::ivec2 size, Color color);
  /// Alpha is as in the file. Throws if that is missing, damaged, or over 8192 pixels a side.
  static Image load_png(const std::filesystem::path& path);
  /// A loud chequerboard.
  static Image placeholder();

  Color& at(int x, int y) { return pixels[static_cast<std::size_t>(y) * size.x + x]; }
  const Color& at(int x, int y) const { return pixels[static_cast<std::size_t>(y) * size.x + x]; }
  void premultiply();
  void paste(const Image& source, glm::ivec2 corner);
};

}  // namespace engine
