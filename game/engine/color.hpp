#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include <glm/vec3.hpp>

namespace engine {

/// Alpha is premultiplied, so a colour with alpha 0 adds light and needs no other blend mode.
struct Color {
  std::uint8_t red = 255;
  std::uint8_t green = 255;
  std::uint8_t blue = 255;
  std::uint8_t alpha = 255;

  /// From `#rrggbb`.
  static std::optional<Color> parse(std::string_view text);

  /// The opacity is from 0 to 1.
  Color faded(float opacity) const {
    const auto scaled = [&](float channel) { return static_cast<std::uint8_t>(channel * opacity); };
    return {scaled(red), scaled(green), scaled(blue), scaled(alpha)};
  }
  /// Adds to what is behind it, and hides none of it.
  Color as_light(float strength = 1) const { return Color{red, green, blue, 0}.faded(strength); }
  glm::vec3 fractions() const { return {red / 255.0F, green / 255.0F, blue / 255.0F}; }

  bool operator==(const Color&) const = default;
};

constexpr Color transparent{0, 0, 0, 0};

}  // namespace engine
