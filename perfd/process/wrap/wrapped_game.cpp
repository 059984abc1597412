#include "perfd/process/wrap/wrapped_game.hpp"

namespace perfd {
namespace {

constexpr Seconds look_interval{0.25};

}  // namespace

WrappedGame::WrappedGame(const Command& command, std::unique_ptr<ScratchFolder> files,
                         Seconds frame_timeout)
    : files_{std::move(files)},
      game_{command, "PERFD_WRAP_CONNECT", Listener::on_this_machine()},
      watchdog_{command, game_.supervisor(), frame_timeout},
      next_look_{deadline_in(look_interval)} {}

bool WrappedGame::write(std::string_view bytes) {
  watchdog_.reset();
  next_look_ = deadline_in(look_interval);
  return game_.write(bytes);
}

Transport::Event WrappedGame::next_event(Clock::time_point deadline) {
  for (;;) {
    const Event event = game_.next_event(std::min(deadline, next_look_));
    if (event.is_exit() && !has_connected()) watchdog_.explain_early_end(event.text);
    if (event.kind != Event::timed_out || Clock::now() >= deadline) return event;
    if (!has_connected()) {
      watchdog_.require_loading(look_interval);
    } else if (!game_.has_hung_up()) {
      watchdog_.require_work(look_interval);
    } else if (constexpr int looks_for_exit = 4; ++looks_since_hang_up_ > looks_for_exit) {
      // By now, an exit would have told more.
      throw Error{
          "the process that drew has ended or become another program, while its command runs on; "
          "if it was a launcher or a splash screen, start the game itself"};
    }
    next_look_ = deadline_in(look_interval);
  }
}

}  // namespace perfd
