#include "perfd/model/picture.hpp"

#include <algorithm>
#include <cstdlib>
#include <memory>

#include <stb_image.h>
#include <stb_image_write.h>

#include "perfd/support/error.hpp"

namespace perfd {
namespace {

constexpr int channels = 3;
/// Twice an 8K frame.
constexpr std::int64_t max_pixels = std::int64_t{1} << 26U;

/// The largest difference in any channel of the pixel that starts at byte `at`.
int distance_at(const Picture& before, const Picture& after, std::size_t at) {
  if (before.size != after.size) return 255;
  const auto in = [&](std::size_t byte) { return std::abs(before.rgb[byte] - after.rgb[byte]); };
  return std::max({in(at), in(at + 1), in(at + 2)});
}

}  // namespace

Picture Picture::decode(std::string_view bytes) {
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const auto length = static_cast<int>(bytes.size());
  Size size;
  const bool known = bytes.starts_with("\x89PNG") || bytes.starts_with("P6");
  if (!known || stbi_info_from_memory(data, length, &size.width, &size.height, nullptr) == 0) {
    throw Error{"the captured frame is not a PNG or a binary PPM"};
  }
  const std::int64_t pixels = std::int64_t{size.width} * size.height;
  if (pixels < 1 || pixels > max_pixels) {
    throw Error{"the captured frame is {}; it may have 1 to {} pixels", to_string(size),
                max_pixels};
  }
  // stb fills in what a short PPM lacks with whatever is in memory.
  if (bytes.starts_with("P6") && length < pixels * channels) {
    throw Error{"the captured frame is cut short"};
  }
  const std::unique_ptr<stbi_uc, void (*)(void*)> rgb{
      stbi_load_from_memory(data, length, &size.width, &size.height, nullptr, channels),
      stbi_image_free};
  if (!rgb) throw Error{"the captured frame is damaged: {}", stbi_failure_reason()};
  return {size, {rgb.get(), rgb.get() + pixels * channels}};
}

std::string Picture::to_png() const {
  std::string png;
  const auto append = [](void* into, void* bytes, int count) {
    static_cast<std::string*>(into)->append(static_cast<const char*>(bytes), count);
  };
  stbi_write_png_to_func(append, &png, size.width, size.height, channels, rgb.data(), 0);
  return png;
}

double changed_fraction(const Picture& before, const Picture& after, int tolerance) {
  if (before.size != after.size) return 1;
  double changed = 0;
  for (std::size_t at = 0; at < after.rgb.size(); at += channels) {
    if (distance_at(before, after, at) > tolerance) ++changed;
  }
  return changed / after.size.width / after.size.height;
}

double changed_fraction(std::string_view before, std::string_view after, int tolerance) {
  if (before == after) return 0;
  return changed_fraction(Picture::decode(before), Picture::decode(after), tolerance);
}

Picture highlight_changes(const Picture& before, const Picture& after) {
  Picture result = after;
  for (std::size_t at = 0; at < after.rgb.size(); at += channels) {
    const int distance = distance_at(before, after, at);
    const int grey = (after.rgb[at] + after.rgb[at + 1] + after.rgb[at + 2]) / 8;
    const int magenta = std::min(150 + 2 * distance, 255);
    result.rgb[at] = result.rgb[at + 2] = static_cast<std::uint8_t>(distance > 0 ? magenta : grey);
    result.rgb[at + 1] = static_cast<std::uint8_t>(distance > 0 ? 0 : grey);
  }
  return result;
}

}  // namespace perfd
