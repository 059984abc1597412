#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace perfd::wrap {

struct Extent {
  int width = 0, height = 0;

  std::size_t area() const { return static_cast<std::size_t>(width) * height; }
  bool operator==(const Extent&) const = default;
};

struct Pixels {
  Extent size;
  /// Row by row from the top, each as 0xRRGGBB.
  std::vector<std::uint32_t> colours;
};

/// One way of showing frames, at the moment when the game has asked to show one.
class Screen {
 public:
  virtual ~Screen() = default;
  /// Whether there are draw calls and textures to count.
  virtual bool has_gpu() const = 0;
  virtual std::string renderer() = 0;
  /// Waits until the frame has been drawn.
  virtual void finish() = 0;
  virtual Extent size() = 0;
  /// Empty if they cannot be read.
  virtual Pixels read_pixels() = 0;
};

}  // namespace perfd::wrap
