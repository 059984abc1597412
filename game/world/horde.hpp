#pragma once

#include <cstdint>
#include <vector>

#include <glm/vec2.hpp>

#include "game/world/tuning.hpp"

namespace world {

/// Far enough in the past that every cooldown has run out.
constexpr std::int32_t long_ago = -1'000'000;

/// Every enemy, as one array per field, so that a pass reads only what it needs.
struct Horde {
  // Read or written for every enemy, every tick.
  std::vector<float> x, y;
  std::vector<float> step;  ///< Distance per tick, unhindered.
  std::vector<float> pace;  ///< From 0 to 1: how much of its step the crowd ahead allows.

  // Touched only near the player or on screen.
  std::vector<std::uint8_t> kind;
  std::vector<std::int32_t> health;
  std::vector<std::int32_t> hurt_at;
  std::vector<std::int32_t> attacked_at;

  std::size_t size() const { return x.size(); }
  glm::vec2 position(std::size_t enemy) const { return {x[enemy], y[enemy]}; }
};

/// Hands out directions that never bunch up, by turning through the golden angle. It multiplies
/// rather than calling sin and cos, whose last bits differ between maths libraries.
class Compass {
 public:
  glm::vec2 next();

 private:
  glm::dvec2 heading_{1, 0};
};

/// How far from the centre the spiral puts enemy number `index`. Each takes up the same area, so
/// the screen fills to a fixed density and the rest of a large horde waits beyond its edge.
float spiral_radius(float inner_radius, std::size_t index);

/// The seed decides which kind stands where.
Horde spawn_on_spiral(const Tuning& tuning, std::size_t count, float inner_radius,
                      std::uint32_t seed);

/// Moves every enemy one step towards `target`, until it is within `stop_at`.
void chase(Horde& horde, glm::vec2 target, float stop_at);

}  // namespace world
