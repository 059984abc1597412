#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "game/world/geometry.hpp"
#include "game/world/horde.hpp"
#include "game/world/level.hpp"
#include "game/world/tuning.hpp"

namespace world {

/// How far from the centre the spiral puts enemy number `index`. Each takes up the same area, so
/// the screen fills to a fixed density and the rest of a large horde waits beyond its edge.
float spiral_radius(float inner_radius, std::size_t index);

/// Decides who joins the horde, and where.
class Spawner {
 public:
  /// Beyond the corners of a 16:9 screen, so that nobody appears out of thin air.
  static constexpr float min_rim_radius = 380;

  /// Latecomers appear `rim_radius` from the keeper.
  Spawner(const Tuning& tuning, Horde& horde, float rim_radius)
      : tuning_{tuning}, horde_{horde}, rim_radius_{rim_radius} {}

  void restart();
  /// The seed decides which kind stands where.
  void fill_spiral(std::size_t count, float inner_radius, std::uint32_t seed);
  /// Sends the part of each wave that is due in this tick.
  void send_waves(std::span<const Wave> waves, std::int32_t now, glm::vec2 keeper);
  void send_from_rim(std::size_t kind, glm::vec2 keeper) {
    spawn(kind, keeper + compass_.next() * rim_radius_);
  }

 private:
  void spawn(std::size_t kind, glm::vec2 position);

  const Tuning& tuning_;
  Horde& horde_;
  float rim_radius_;
  Compass compass_;
  std::uint32_t spawned_ = 0;
};

}  // namespace world
