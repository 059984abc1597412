// The cost of the ladder's update, with no drawing. update.sh runs it.
//
//   bench_update scaling                    times 100,000 enemies against 10,000
//   bench_update ENEMIES baseline|best      plays, for callgrind to count `counted_ticks`
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <string>
#include <vector>

#include "game/scenes/data/place.hpp"
#include "game/scenes/data/tuning_file.hpp"
#include "game/world/pilot.hpp"

namespace {

constexpr int warmup_ticks = 120;

void play_ticks(world::World& world, int ticks) {
  while (ticks-- > 0) world.tick(world::walk_a_ring(world.now()));
}

[[gnu::noinline]] void counted_ticks(world::World& world) {
  play_ticks(world, 100);
}

std::unique_ptr<world::World> warm_ladder(std::size_t enemies, world::InstructionSet instructions) {
  engine::Assets assets{ASSETS};
  const world::Tuning tuning = scenes::load_tuning(assets);
  auto ladder = std::make_unique<world::World>(
      tuning, scenes::load_place(assets, "horde", tuning).level,
      world::WorldOptions{.endless = enemies, .steady = true, .instructions = instructions});
  play_ticks(*ladder, warmup_ticks);
  return ladder;
}

/// The two take turns, so that the machine's moods hit both.
void print_scaling() {
  constexpr int turns = 120;
  constexpr int ticks_per_turn = 10;
  const auto small = warm_ladder(10'000, world::best_instruction_set());
  const auto large = warm_ladder(100'000, world::best_instruction_set());
  const auto tick_ms = [](world::World& world) {
    const auto started = std::chrono::steady_clock::now();
    play_ticks(world, ticks_per_turn);
    return std::chrono::duration<double, std::milli>{std::chrono::steady_clock::now() - started}
               .count() /
           ticks_per_turn;
  };
  std::vector<double> small_ms, large_ms, ratios;
  for (int turn = 0; turn < turns; ++turn) {
    small_ms.push_back(tick_ms(*small));
    large_ms.push_back(tick_ms(*large));
    ratios.push_back(large_ms.back() / small_ms.back());
  }
  for (auto* values : {&small_ms, &large_ms, &ratios}) std::ranges::sort(*values);
  std::printf("10,000 enemies take %.3f ms and 100,000 take %.2f ms: %.1f times as long\n",
              small_ms[turns / 2], large_ms[turns / 2], ratios[turns / 2]);
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc < 3) {
      print_scaling();
      return 0;
    }
    const bool is_best = std::string{argv[2]} == "best";
    counted_ticks(*warm_ladder(std::stoul(argv[1]), is_best ? world::best_instruction_set()
                                                            : world::InstructionSet::baseline));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "bench_update: %s\n", error.what());
    return 2;
  }
}
