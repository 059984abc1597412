#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <glm/vec2.hpp>

#include "game/world/growth.hpp"

namespace world {

/// Enemies of one kind that come out of the dark at an even rate.
struct Wave {
  /// An index into Tuning::enemies.
  std::size_t kind = 0;
  int count = 1;
  int from_s = 0;
  int over_s = 1;

  bool operator==(const Wave&) const = default;
};

/// A way to win a level, for tests and benchmarks to play.
struct Solution {
  /// Tiles to walk to in turn, round and round.
  std::vector<glm::ivec2> route;
  /// Best first.
  std::vector<Upgrade> upgrades;
  /// Flare once this many enemies are close.
  int flare_at = 10;

  bool operator==(const Solution&) const = default;
};

struct Level {
  /// Rows of equal length. A dot is open ground, and any other letter a prop that is in the way.
  std::vector<std::string> map = std::vector<std::string>(25, std::string(35, '.'));
  /// The keeper wins by living this long.
  int dawn_s = 60;
  std::vector<Wave> waves{{.count = 200, .over_s = 60}};
  Solution solution;

  bool operator==(const Level&) const = default;
};

}  // namespace world
