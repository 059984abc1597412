// Makes a game measurable. Describe its scenes, then hand over the main loop:
//
//   perfd::bench::Scene swarm{"swarm", /*ladder=*/true};
//   swarm.setup = [&](const perfd::bench::Setup& setup) {
//     world.reset(setup.entities, setup.seed);
//     return window.resize(setup.size);
//   };
//   swarm.update = [&] { world.tick(); };
//   swarm.draw = [&] { renderer.draw(world); };
//   swarm.present = [&] { window.swap(); glFinish(); };
//
//   perfd::bench::Game game{"my-game", renderer.name(), {swarm}};
//   if (perfd::bench::driver_attached()) return perfd::bench::serve(game);
//
// Any callback may throw a std::exception; its message reaches the user.
// <perfd/scope.hpp> times the parts of a frame.
#pragma once

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <map>
#include <string>
#include <vector>

namespace perfd::bench {

struct Size {
  int width = 0;
  int height = 0;
};

/// The case that a scene is asked to load.
struct Setup {
  /// 0 unless the scene is a ladder.
  int entities = 0;
  Size size;
  std::uint32_t seed = 1;
  /// The suite's own settings. Values other than strings arrive as JSON text: `true`, `2`.
  std::map<std::string, std::string> params;
};

/// Three bytes a pixel, top row first.
struct Image {
  Size size;
  std::vector<std::uint8_t> rgb;
};

/// Only `name` and `setup` are required.
struct Scene {
  std::string name;
  /// Whether the scene takes an entity count.
  bool ladder = false;
  /// Goes back to frame 0 and returns the size in pixels that the framebuffer really has.
  std::function<Size(const Setup&)> setup = {};
  /// One fixed tick. It must not read the real clock.
  std::function<void()> update = {};
  std::function<void()> draw = {};
  /// Shows the frame, with vsync off, and waits for the GPU.
  std::function<void()> present = {};
  /// Equal hashes show that two builds did the same work.
  std::function<std::uint64_t()> state_hash = {};
  /// The last frame. It may redraw, but not advance.
  std::function<Image()> pixels = {};
};

/// One number per frame, such as `draw_calls`. It is read after the frame, off the clock.
struct Counter {
  std::string name;
  std::function<double()> read;
};

struct Game {
  std::string name;
  /// The GPU and driver, such as OpenGL's GL_RENDERER.
  std::string renderer = {};
  std::vector<Scene> scenes = {};
  std::vector<Counter> counters = {};
  /// False if `present` cannot wait for the GPU.
  bool gpu_sync = true;
#if defined(__OPTIMIZE__) || (defined(_MSC_VER) && !defined(_DEBUG))
  bool debug = false;
#else
  bool debug = true;
#endif
};

/// Whether perfd or perfctl started this process.
bool driver_attached();

/// Answers the driver until it says quit. Returns the process's exit status.
int serve(const Game& game);
int serve(const Game& game, std::istream& requests, std::ostream& replies);

struct ReportOptions {
  std::string label;
  /// Where to save every frame, for `perfctl show` and `perfctl diff`. Empty saves nothing.
  std::string run_file = {};
  Size size = {1280, 720};
  /// The rungs of each ladder scene.
  std::vector<int> entities = {1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10000};
  /// Played but not recorded, so that shader compilation stays out of the results.
  int warmup_frames = 120;
  int frames = 1200;
  /// Rounds share this process, so they are weaker evidence than a driver's.
  int rounds = 1;
  std::map<std::string, std::string> params = {};
  /// Played after the timed frames, for the table's KB per frame. With 0, the timed ones count.
  int allocation_frames = 0;
  /// Empty means all.
  std::vector<std::string> scenes = {};
};

/// Measures every scene with no driver and prints a table. Throws if a scene or the file fails.
void report(const Game& game, const ReportOptions& options, std::ostream& out);

}  // namespace perfd::bench
