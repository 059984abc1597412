// A frame like a real game's, which either times itself or leaves that to the wrapper.
//
//   wrap_game STEPS_OF_WORK
#include <array>
#include <cstdlib>
#include <vector>

#include <GL/gl.h>

#include "perfd/bench.hpp"
#include "tests/e2e/games/wrapped/habits.hpp"

namespace {

constexpr int draw_calls = 100, allocations = 300, clock_reads = 30;

class BusyGame {
 public:
  explicit BusyGame(int steps) : steps_{steps} {}

  void update() {
    while (const auto event = screen_->poll_event()) world_.handle(*event);
    for (int made = 0; made < allocations; ++made) {
      litter_.at(made) = std::vector<char>(16 + (made * 37 + frame_) % 500);
      if (made % (allocations / clock_reads) == 0) square::now_s();
    }
    // Frames that are all alike would pass for a frame limiter's.
    for (int step = steps_ * (8 + frame_ % 5) / 10; step > 0; --step) world_.stir_in(step);
    world_.advance(1.0 / 60);
    ++frame_;
  }

  void draw() { screen_->draw(world_.boxes(screen_->size())); }
  void show() { screen_->present(); }

 private:
  std::unique_ptr<square::Screen> screen_ = square::open_screen({});
  square::World world_{draw_calls - 3, 1};
  std::array<std::vector<char>, allocations> litter_;
  int steps_, frame_ = 0;
};

int time_itself(BusyGame& game) {
  namespace bench = perfd::bench;
  const bench::Scene scene{.name = "main",
                           .setup = [](const bench::Setup& setup) { return setup.size; },
                           .update = [&] { game.update(); },
                           .draw = [&] { game.draw(); },
                           .present = glFinish};
  // The wrapper leaves the swap out of a frame's time, and counters are read off the clock.
  const bench::Counter swaps{"swaps", [&] {
                               game.show();
                               return 1;
                             }};
  return bench::serve({.name = "busy", .scenes = {scene}, .counters = {swaps}});
}

}  // namespace

int main(int argc, char** argv) {
  square::require(argc == 2, "how many steps of work?");
  BusyGame game{std::atoi(argv[1])};
  if (perfd::bench::driver_attached()) return time_itself(game);
  for (;;) {
    game.update();
    game.draw();
    game.show();
  }
}
