#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "perfd/model/case.hpp"

namespace perfd {

/// A captured frame: three bytes a pixel, top row first.
struct Picture {
  Size size;
  std::vector<std::uint8_t> rgb;

  /// Reads a PNG or a binary PPM.
  static Picture decode(std::string_view bytes);
  std::string to_png() const;
};

/// The share of pixels in which a channel differs by more than `tolerance`; 1 if the sizes differ.
double changed_fraction(const Picture& before, const Picture& after, int tolerance);
/// The same, of two PNGs.
double changed_fraction(std::string_view before, std::string_view after, int tolerance);

/// `after` in dim grey, with every changed pixel in magenta: the brighter, the larger the change.
Picture highlight_changes(const Picture& before, const Picture& after);

}  // namespace perfd
