#include "game/engine/assets.hpp"

#include <algorithm>
#include <cstdio>

#include <fmt/core.h>

namespace engine {

namespace fs = std::filesystem;

Assets::Assets(const fs::path& base, const fs::path& mods) : layers_{base} {
  std::error_code error;
  if (!fs::is_directory(base, error)) {
    throw std::runtime_error{fmt::format("no assets folder at {}; try --assets", base.string())};
  }
  if (!fs::exists(mods, error)) return;
  for (const fs::path& mod : fs::directory_iterator{mods, error}) layers_.push_back(mod);
  if (error) warn(fmt::format("cannot list the mods in {}: {}", mods.string(), error.message()));
  std::sort(layers_.begin() + 1, layers_.end());
  layers_.push_back(mods);
}

Image Assets::image(const std::string& name) {
  std::vector<fs::path> copies = copies_of(name);
  for (; !copies.empty(); copies.pop_back()) {
    try {
      return Image::load_png(copies.back());
    } catch (const std::runtime_error& error) {
      warn(fmt::format("{}; using {}", error.what(),
                       copies.size() > 1 ? "the picture that it replaces" : "a placeholder"));
    }
  }
  return Image::placeholder();
}

void Assets::warn(const std::string& warning) {
  if (std::ranges::find(warnings_, warning) != warnings_.end()) return;
  warnings_.push_back(warning);
  fmt::print(stderr, "warning: {}\n", warning);
}

std::vector<fs::path> Assets::copies_of(const std::string& name) {
  std::vector<fs::path> copies;
  for (const fs::path& layer : layers_) {
    std::error_code ignored;
    if (fs::is_regular_file(layer / name, ignored)) copies.push_back(layer / name);
  }
  if (copies.empty()) {
    warn(fmt::format("{} is missing; using a placeholder", (layers_.front() / name).string()));
  }
  return copies;
}

}  // namespace engine
