#include "game/engine/image.hpp"

#include <algorithm>
#include <cstring>
#include <memory>
#include <stdexcept>

#include <fmt/core.h>
#include <stb_image.h>

namespace engine {

Image Image::filled(glm::ivec2 size, Color color) {
  return {size, std::vector<Color>(static_cast<std::size_t>(size.x) * size.y, color)};
}

Image Image::load_png(const std::filesystem::path& path) {
  constexpr int max_side = 8192;
  glm::ivec2 size{};
  if (stbi_info(path.c_str(), &size.x, &size.y, nullptr) != 0 &&
      std::max(size.x, size.y) > max_side) {
    throw std::runtime_error{fmt::format("{} is over {} pixels a side", path.string(), max_side)};
  }
  const std::unique_ptr<stbi_uc, void (*)(void*)> bytes{
      stbi_load(path.c_str(), &size.x, &size.y, nullptr, 4), stbi_image_free};
  if (!bytes) {
    throw std::runtime_error{
        fmt::format("cannot read {}: {}", path.string(), stbi_failure_reason())};
  }

  if (std::min(size.x, size.y) < 1) throw std::runtime_error{path.string() + " has no pixels"};

  Image image = filled(size, {});
  std::memcpy(static_cast<void*>(image.pixels.data()), bytes.get(),
              image.pixels.size() * sizeof(Color));
  return image;
}

Image Image::placeholder() {
  Image chequerboard = filled({16, 16}, {0, 0, 0});
  const Image square = filled({8, 8}, {255, 0, 255});
  chequerboard.paste(square, {0, 0});
  chequerboard.paste(square, {8, 8});
  return chequerboard;
}

void Image::premultiply() {
  for (Color& pixel : pixels) {
    for (std::uint8_t* channel : {&pixel.red, &pixel.green, &pixel.blue}) {
      *channel = static_cast<std::uint8_t>((*channel * pixel.alpha + 127) / 255);
    }
  }
}

void Image::paste(const Image& source, glm::ivec2 corner) {
  for (int y = 0; y < source.size.y; ++y) {
    std::copy_n(&source.at(0, y), source.size.x, &at(corner.x, corner.y + y));
  }
}

}  // namespace engine
