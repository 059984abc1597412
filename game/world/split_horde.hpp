#pragma once

#include <cstdint>
#include <vector>

#include "game/world/crowd.hpp"
#include "game/world/horde.hpp"

namespace world {

/// Keeps what every tick needs apart from what it does not. The hot fields are an array each, and
/// are sorted with the grid: enemies move little, so every pass reads memory almost in order,
/// however large the horde. The cold ones stay where they were put at spawn.
class SplitHorde final : public Horde {
 public:
  SplitHorde(float half_extent, std::size_t capacity, InstructionSet instructions);

  const Enemy& at(Slot slot) const override { return cold_[hot_.cold_index[slot]]; }
  Enemy& at(Slot slot) override { return cold_[hot_.cold_index[slot]]; }

 private:
  /// The positions are the grid's own.
  struct Hot {
    std::vector<float> step;
    std::vector<std::uint32_t> cold_index;
  };

  void move(glm::vec2 target, float share, float* next_x, float* next_y) override;
  void replace_with_last(std::size_t index) override;
  void append(const Arrival& arrival) override;
  void sort() override;

  Crowd crowd_;
  std::size_t count_ = 0;
  Hot hot_, sorted_;
  std::vector<Enemy> cold_;
  std::vector<std::uint32_t> unused_cold_;
};

}  // namespace world
