#pragma once

#include <filesystem>
#include <fstream>
#include <string>

#include "game/engine/device.hpp"
#include "game/engine/screen.hpp"
#include "tests/support/checks.hpp"

constexpr const char* game_assets = PROJECT_ROOT "/game/assets";

/// A real OpenGL context, and a folder for mods.
class Drawing : public testing::Test {
 protected:
  engine::Canvas canvas(glm::ivec2 size) {
    screen.resize(size);
    return screen.canvas();
  }
  void write_mod(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((mods.path() / name).parent_path());
    std::ofstream{mods.path() / name} << text;
  }

  engine::Offscreen screen;
  engine::Device device;
  const ScratchFolder mods;
};

inline int differing_pixels(const engine::Image& one, const engine::Image& other) {
  int count = 0;
  for (std::size_t index = 0; index < one.pixels.size(); ++index) {
    count += one.pixels[index] != other.pixels.at(index);
  }
  return count;
}
