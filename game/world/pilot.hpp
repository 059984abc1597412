// Players that are programs.
#pragma once

#include <cstddef>
#include <cstdint>

#include "game/world/world.hpp"

namespace world {

/// Plays a level's solution.
class Pilot {
 public:
  Input steer(const World& world);

 private:
  std::size_t leg_ = 0;
};

/// For the ladder: walks in a ring and flares now and then, whatever the horde does.
Input walk_a_ring(std::int32_t tick);

}  // namespace world
