#include "game/world/crowd.hpp"

#include <cstring>

#include "game/world/crowd_rules.hpp"

// Each loop is written once, and inlined into one function per instruction set.
#ifdef __x86_64__
#define FOR_AVX2 [[gnu::target("avx2")]]
#else
#define FOR_AVX2
#endif

namespace world {
namespace {

struct FourLanes {
  using Floats = float __attribute__((vector_size(16)));
  using Ints = std::int32_t __attribute__((vector_size(16)));
  static constexpr Ints index{0, 1, 2, 3};
};

struct EightLanes {
  using Floats = float __attribute__((vector_size(32)));
  using Ints = std::int32_t __attribute__((vector_size(32)));
  static constexpr Ints index{0, 1, 2, 3, 4, 5, 6, 7};
};

[[gnu::always_inline]] inline std::int32_t sum_of(const FourLanes::Ints& lanes) {
  const auto pairs = lanes + __builtin_shufflevector(lanes, lanes, 2, 3, 0, 1);
  return (pairs + __builtin_shufflevector(pairs, pairs, 1, 0, 3, 2))[0];
}

[[gnu::always_inline]] inline std::int32_t sum_of(const EightLanes::Ints& lanes) {
  return sum_of(__builtin_shufflevector(lanes, lanes, 0, 1, 2, 3) +
                __builtin_shufflevector(lanes, lanes, 4, 5, 6, 7));
}

/// One enemy at a time, with its neighbours side by side in the lanes: the grid has put each
/// row's next to each other in memory, so they take one load and no gather.
template <typename Lanes>
[[gnu::always_inline]] inline void press_all(const Grid& grid, glm::vec2 target,
                                             Crowd::Pressures& pressures) {
  using Floats = typename Lanes::Floats;
  using Ints = typename Lanes::Ints;
  constexpr std::uint32_t width = sizeof(Floats) / sizeof(float);
  constexpr Floats zero{};

  const float* const x = grid.x();
  const float* const y = grid.y();
  const Slot count = grid.size();
  for (Slot slot = 0; slot < count; ++slot) {
    const glm::vec2 from_target{x[slot] - target.x, y[slot] - target.y};
    Ints push_x{}, push_y{}, ahead{};
    for (int row = -1; row <= 1; ++row) {
      const Grid::Run run = crowd::neighbours_in(grid.run_beside(slot, row));
      for (std::uint32_t done = 0; done < crowd::max_neighbours_per_row; done += width) {
        if (done > 0 && done >= run.size()) break;
        Floats other_x, other_y;
        std::memcpy(&other_x, x + run.begin + done, sizeof other_x);
        std::memcpy(&other_y, y + run.begin + done, sizeof other_y);
        // The enemy itself is among these, at distance 0, where every term comes to nothing.
        const Floats away_x = x[slot] - other_x;
        const Floats away_y = y[slot] - other_y;
        const Floats overlap =
            crowd::fixed_point - (away_x * away_x + away_y * away_y) * crowd::falloff;
        const Ints in_run = Lanes::index < static_cast<std::int32_t>(run.size() - done);
        const Floats weight = (in_run & (overlap > zero)) ? overlap : zero;
        const Floats in_front = away_x * from_target.x + away_y * from_target.y;
        push_x += __builtin_convertvector(away_x * weight, Ints);
        push_y += __builtin_convertvector(away_y * weight, Ints);
        ahead += __builtin_convertvector((in_front > zero ? in_front : zero) * weight, Ints);
      }
    }
    pressures.x[slot] = sum_of(push_x);
    pressures.y[slot] = sum_of(push_y);
    pressures.ahead[slot] = sum_of(ahead);
  }
}

/// One enemy to a lane. The compiler does that by itself, once told that nothing overlaps.
[[gnu::always_inline]] inline void move_all(const Grid& grid, const Crowd::Pressures& pressures,
                                            const float* steps, float share, glm::vec2 target,
                                            float* __restrict next_x, float* __restrict next_y) {
  const std::size_t count = grid.size();
  for (std::size_t slot = 0; slot < count; ++slot) {
    const crowd::Pressure pressure{pressures.x[slot], pressures.y[slot], pressures.ahead[slot]};
    const glm::vec2 next =
        crowd::next_position(grid.position(slot), steps[slot] * share, pressure, target);
    next_x[slot] = next.x;
    next_y[slot] = next.y;
  }
}

FOR_AVX2 void press_with_avx2(const Grid& grid, glm::vec2 target, Crowd::Pressures& pressures) {
  press_all<EightLanes>(grid, target, pressures);
}

template <typename... Arguments>
FOR_AVX2 void move_with_avx2(const Arguments&... arguments) {
  move_all(arguments...);
}

}  // namespace

InstructionSet best_instruction_set() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return InstructionSet::avx2;
#endif
  return InstructionSet::baseline;
}

Crowd::Crowd(std::size_t capacity, InstructionSet instructions) : instructions_{instructions} {
  for (auto* field : {&pressures_.x, &pressures_.y, &pressures_.ahead}) field->resize(capacity);
}

void Crowd::press(const Grid& grid, glm::vec2 target) {
  if (instructions_ == InstructionSet::avx2) return press_with_avx2(grid, target, pressures_);
  press_all<FourLanes>(grid, target, pressures_);
}

void Crowd::move(const Grid& grid, const float* steps, float share, glm::vec2 target, float* next_x,
                 float* next_y) const {
  if (instructions_ == InstructionSet::avx2) {
    return move_with_avx2(grid, pressures_, steps, share, target, next_x, next_y);
  }
  move_all(grid, pressures_, steps, share, target, next_x, next_y);
}

}  // namespace world
