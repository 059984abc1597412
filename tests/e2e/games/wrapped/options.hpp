// Square is a small game that has never heard of perfd. Each of its flags gives it a habit that
// real games have. Frames count from 0, the first that it shows.
#pragma once

#include <string>

namespace square {

struct Size {
  int width = 160, height = 120;

  bool operator==(const Size&) const = default;
};

constexpr int never = 1 << 30;

/// Each field is a flag, with dashes: `--quit-after 10`, `--size 320x180`, `--loader`.
struct Options {
  Size size;
  bool resizable = false;
  /// A frame has three draw calls, and one for each particle.
  int particles = 20;
  /// How it holds itself to 60 frames a second: "sleep", "epoll", "pselect", "spin" or "none".
  std::string limiter = "sleep";
  /// A file that gets a line for each frame: its number, the time in ms, the player's x and y, and
  /// the clicks so far.
  std::string log;

  /// Shows a loading screen until a thread is done, which takes another time in every play.
  bool loader = false;
  /// In frame 2, joins a thread that waits for half a second of the clock.
  bool sleeper = false;
  /// Gives each frame's job to a thread that looks for one every millisecond, and spins meanwhile.
  bool worker = false;
  /// Plays on a second thread, while the first only sleeps.
  bool render_thread = false;
  /// Where each frame gets more randomness: "thread", "random_device", "urandom", "getrandom", or
  /// "getpid", by way of `srand`.
  std::string random;
  /// Counts its plays in `.square-save`, in the folder that "home" or "passwd" names.
  std::string save;
  /// From this frame on it reads /proc/uptime, and no two plays are alike.
  int uptime_from = never;
  /// From this frame on it plays another way, the same one every time.
  int detour_from = never;
  /// Nothing moves, as in a menu.
  bool still = false;

  /// Units of about 0.1 ms a frame, in `simulate_weather`.
  int base_work = 1;
  /// The same in `find_paths`, from frame `work_from` on. SQUARE_WORK adds to it.
  int work = 0;
  int work_from = 0;
  /// Of 1 KB each, in every frame. It makes no others once it has started.
  int allocations = 0;
  /// The size of its one texture.
  int texture_kb = 0;

  /// How many frames it shows.
  int quit_after = never;
  int exit_status = 0;
  /// A command that it turns into, in place of exiting.
  std::string then_exec;
  /// Opens its window, and then only sleeps.
  bool never_draw = false;
  /// The frame before which it blocks until a key is pressed.
  int wait_at = never;
  /// Takes a line of standard input before each frame, as a console would.
  bool read_stdin = false;
};

Options parse_options(int argc, char** argv);

/// Ends the game with `what` unless all is well.
void require(bool is_well, const char* what);

}  // namespace square
