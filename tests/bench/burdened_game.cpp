// Lanternfall with extra arithmetic in the scope update/burden. Each four arguments burden a case:
//
//   burdened_game ENTITIES WIDTH PERIOD STEPS ...
//
// Every PERIOD-th frame does STEPS steps of it. A period of 0 means a random 5% of frames, which
// differ from process to process as a garbage collector's pauses would.
#include <cstdint>
#include <iostream>
#include <random>
#include <span>
#include <string>

#include "game/engine/headless.hpp"
#include "game/scenes/benchmark.hpp"
#include "perfd/scope.hpp"

namespace {

namespace bench = perfd::bench;

struct Burden {
  int period = 1;
  int steps = 0;
};

Burden burden_for(const bench::Setup& setup, std::span<char*> arguments) {
  for (; arguments.size() >= 4; arguments = arguments.subspan(4)) {
    if (std::stoi(arguments[0]) == setup.entities && std::stoi(arguments[1]) == setup.size.width) {
      return {std::stoi(arguments[2]), std::stoi(arguments[3])};
    }
  }
  return {};
}

/// Each step needs the last one's result, so no compiler or CPU can shorten the work.
void work(int steps) {
  static volatile std::uint64_t kept = 1;
  std::uint64_t state = kept;
  for (int step = 0; step < steps; ++step) state = (state ^ state >> 29U) * 0x9E3779B97F4A7C15U + 1;
  kept = state;
}

int serve(std::span<char*> arguments) {
  const engine::HeadlessContext context;
  scenes::Benchmark benchmark{ASSETS, {}};
  bench::Game game = benchmark.describe();
  bench::Scene& horde = game.scenes.at(0);

  Burden burden;
  int frame = 0;
  std::mt19937 random{std::random_device{}()};
  horde.setup = [&, set_up = horde.setup](const bench::Setup& setup) {
    burden = burden_for(setup, arguments);
    frame = 0;
    return set_up(setup);
  };
  horde.update = [&, update = horde.update] {
    update();
    const bench::Scope scope{"burden"};
    if (burden.period > 0 ? ++frame % burden.period == 0 : random() % 20 == 0) work(burden.steps);
  };
  return bench::serve(game);
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return serve({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
