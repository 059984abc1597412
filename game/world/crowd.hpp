// The two loops that run for every enemy in every tick, in vector instructions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <glm/vec2.hpp>

#include "game/world/grid.hpp"

namespace world {

/// Each gives the same results.
enum class InstructionSet { baseline, avx2 };

InstructionSet best_instruction_set();

class Crowd {
 public:
  Crowd(std::size_t capacity, InstructionSet instructions);

  /// Sums what each enemy's neighbours do to it.
  void press(const Grid& grid, glm::vec2 target);
  /// Then writes where each goes, given the `share` of its step that it takes. All are by slot.
  void move(const Grid& grid, const float* steps, float share, glm::vec2 target, float* next_x,
            float* next_y) const;

  /// The fields of crowd::Pressure, by slot.
  struct Pressures {
    std::vector<std::int32_t> x, y, ahead;
  };

 private:
  InstructionSet instructions_;
  Pressures pressures_;
};

}  // namespace world
