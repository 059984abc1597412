#include "game/scenes/play.hpp"

#include <algorithm>
#include <chrono>

#include "game/engine/window.hpp"
#include "game/scenes/draw/overlay.hpp"
#include "game/scenes/game.hpp"

namespace scenes {
namespace {

using perfd::bench::Scope;
using Clock = std::chrono::steady_clock;

constexpr Clock::duration tick_length =
    Clock::duration{std::chrono::seconds{1}} / world::ticks_per_second;
/// After a longer stall the game slows down, rather than racing to catch up.
constexpr int max_ticks_per_frame = 5;

/// Runs the ticks that are due. False once the player has quit.
bool catch_up(Game& game, engine::Controls& controls, Clock::time_point& simulated_until) {
  const Scope scope{"update"};
  const Clock::time_point now = Clock::now();
  simulated_until = std::max(simulated_until, now - max_ticks_per_frame * tick_length);
  for (; simulated_until + tick_length <= now; simulated_until += tick_length) {
    if (!game.update(controls)) return false;
    controls.forget_presses();
  }
  return true;
}

void finish_with_overlay(Overlay& overlay, Studio& studio, engine::Canvas canvas) {
  {
    const Scope scope{"wait for gpu"};
    engine::Device::wait_until_idle();
  }
  overlay.end_frame(studio.device.draw_calls());
  overlay.draw(studio.brush, canvas);
  studio.batch.flush();
}

}  // namespace

void play(const Sources& sources, glm::ivec2 window_size, std::optional<std::size_t> enemies) {
  engine::Window window{"Lanternfall", window_size, engine::Vsync::on};
  engine::Device device;
  Game game{device, sources};
  game.endless_enemies = enemies.value_or(game.endless_enemies);
  game.go_to({enemies ? Destination::level : Destination::title, endless_level});

  engine::Controls controls;
  std::unique_ptr<Overlay> overlay;
  Clock::time_point simulated_until = Clock::now();
  while (window.poll(controls)) {
    if (controls.take_press(engine::Button::overlay)) {
      overlay = overlay ? nullptr : std::make_unique<Overlay>();
    }
    if (overlay) overlay->begin_frame();
    if (!catch_up(game, controls, simulated_until)) return;
    {
      const Scope scope{"draw"};
      game.draw(window.canvas());
    }
    if (overlay) finish_with_overlay(*overlay, game.studio(), window.canvas());
    window.present();
  }
}

}  // namespace scenes
