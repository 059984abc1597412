#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <vector>

#include <glm/vec2.hpp>

namespace engine {

/// Alpha is premultiplied, so a colour with alpha 0 adds light and needs no other blend mode.
struct Color {
  std::uint8_t red = 255;
  std::uint8_t green = 255;
  std::uint8_t blue = 255;
  std::uint8_t alpha = 255;

  bool operator==(const Color&) const = default;
};

/// Pixels in memory, top row first.
struct Image {
  glm::ivec2 size{};
  std::vector<Color> pixels;

  static Image filled(glm::ivec2 size, Color color);
  /// Throws if the file is missing, damaged, or over 8192 pixels a side.
  static Image load_png(const std::filesystem::path& path);

  Color& at(int x, int y) { return pixels[static_cast<std::size_t>(y) * size.x + x]; }
  const Color& at(int x, int y) const { return pixels[static_cast<std::size_t>(y) * size.x + x]; }
  void paste(const Image& source, glm::ivec2 corner);
};

}  // namespace engine
