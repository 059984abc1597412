#pragma once

#include <compare>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace perfd {

/// A window's size in pixels.
struct Size {
  static constexpr int max_side = 16384;

  int width = 0;
  int height = 0;

  /// Reads `640x360`.
  static Size parse(std::string_view text);
  auto operator<=>(const Size&) const = default;
};

/// Stands for the size of a capture or a benchmark that has none. It is not shown.
inline constexpr Size no_size{1, 1};

/// One scene at one window size and, for a ladder scene, one entity count.
struct Case {
  std::string scene;
  Size size;
  std::optional<int> entities;

  /// Stands for all the rungs of this scene at this size.
  Case ladder() const { return {scene, size, std::nullopt}; }
  auto operator<=>(const Case&) const = default;
};

/// A scene as its game lists it.
struct SceneInfo {
  std::string name;
  bool ladder = false;

  bool operator==(const SceneInfo&) const = default;
};

std::string to_string(Size size);
/// `horde/1000 at 640x360`.
std::string to_string(const Case& subject);
/// `horde/1000 at 640x360 and 2 more`, of `count` in all.
std::string first_and_more(const Case& first, std::size_t count);

using CaseFilter = std::function<bool(const Case&)>;
inline bool any_case(const Case&) {
  return true;
}

}  // namespace perfd
