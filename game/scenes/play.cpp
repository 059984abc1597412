#include "game/scenes/play.hpp"

#include <algorithm>
#include <chrono>

#include "game/engine/window.hpp"
#include "game/scenes/horde_view.hpp"
#include "game/world/world.hpp"

namespace scenes {
namespace {

using engine::Key;
using Clock = std::chrono::steady_clock;

constexpr Clock::duration tick_length =
    Clock::duration{std::chrono::seconds{1}} / world::ticks_per_second;
/// After a longer stall the game slows down, rather than racing to catch up.
constexpr int max_ticks_per_frame = 5;
/// A player who falls with the flare key down still gets to see their score.
constexpr int mourning_ticks = 45;

world::Input read_input(const engine::Window& window) {
  const auto axis = [&](Key less, Key more) { return window.is_down(more) - window.is_down(less); };
  return {.move = {axis(Key::left, Key::right), axis(Key::up, Key::down)},
          .flare = window.is_down(Key::space)};
}

}  // namespace

void play(const PlayOptions& options) {
  const Settings settings = load_settings(options.assets, options.overrides);
  const world::Tuning tuning = load_tuning(options.assets);
  engine::Window window{"Lanternfall", options.window_size};
  engine::Device device;
  HordeView view{device, options.assets, settings, tuning};

  world::WorldOptions night{.enemies = options.enemies, .inner_radius = 200};
  world::World world{tuning, night};
  Clock::time_point simulated_until = Clock::now();
  while (window.poll() && !window.is_down(Key::escape)) {
    const Clock::time_point now = Clock::now();
    simulated_until = std::max(simulated_until, now - max_ticks_per_frame * tick_length);
    for (; simulated_until + tick_length <= now; simulated_until += tick_length) {
      const world::Input input = read_input(window);
      const world::Player& player = world.player();
      if (player.health == 0 && input.flare && world.now() - player.hurt_at > mourning_ticks) {
        ++night.seed;
        world = world::World{tuning, night};
      } else {
        world.tick(input);
      }
    }
    view.draw(world, window.canvas());
    window.present();
  }
}

}  // namespace scenes
