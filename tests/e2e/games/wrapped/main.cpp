#include <atomic>
#include <cstdio>
#include <thread>
#include <utility>

#include <unistd.h>

#include "habits.hpp"

namespace square {
namespace {

void wait_for_key(Screen& screen, World& world) {
  for (Event event; event.kind != Event::key_down && !world.is_over();) {
    event = screen.wait_for_event();
    world.handle(event);
  }
}

void play(const Options& options) {
  const std::unique_ptr<Screen> screen = open_screen(options);
  while (options.never_draw) usleep(100'000);
  std::FILE* log = options.log.empty() ? nullptr : std::fopen(options.log.c_str(), "w");
  World world{options.particles, first_seed(options)};

  const double started_s = now_s();
  double frame_started_s = started_s;
  for (int frame = 0; frame < options.quit_after; ++frame) {
    if (frame == options.wait_at) wait_for_key(*screen, world);
    while (const std::optional<Event> event = screen->poll_event()) world.handle(*event);
    if (world.is_over()) break;

    const double previous_s = std::exchange(frame_started_s, now_s());
    if (options.loader && is_loading()) {
      screen->draw({});
    } else {
      indulge_habits(options, frame, world);
      if (!options.still) world.advance(frame_started_s - previous_s);
      screen->draw(world.boxes(screen->size()));
    }
    if (log != nullptr) {
      std::fprintf(log, "%d %.3f %d %d %d\n", frame, 1000 * (frame_started_s - started_s),
                   world.player_x(), world.player_y(), world.clicks());
      std::fflush(log);
    }
    limit_frame_rate(options, frame_started_s + 1.0 / 60);
    screen->present();
  }
}

void play_on_render_thread(const Options& options) {
  std::atomic<bool> is_over = false;
  const std::jthread renderer{[&] {
    play(options);
    is_over = true;
  }};
  while (!is_over) usleep(10'000);
}

}  // namespace
}  // namespace square

int main(int argc, char** argv) {
  const square::Options options = square::parse_options(argc, argv);
  options.render_thread ? square::play_on_render_thread(options) : square::play(options);
  if (!options.then_exec.empty()) execlp("sh", "sh", "-c", options.then_exec.c_str(), nullptr);
  return options.exit_status;
}
