#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "perfd/bench.hpp"
#include "profiler.hpp"

namespace perfd::bench::detail {

/// One number per frame, by name.
using Columns = std::map<std::string, std::vector<double>>;

struct Recording {
  Columns channels;
  Columns scopes;
};

/// Throws, listing the scenes, if there is none of that name.
const Scene& find_scene(const Game& game, const std::string& name);

/// Plays one case of a scene and times its frames.
class Recorder {
 public:
  /// Sets the scene up. The game and the scene must outlive the recorder.
  Recorder(const Game& game, const Scene& scene, const Setup& setup);

  Recording play(std::size_t frames);

  const Scene& scene() const { return scene_; }
  Size framebuffer() const { return framebuffer_; }
  /// In hexadecimal, or empty if the scene has none.
  std::string state_hash() const;

 private:
  struct Frame {
    double update_ms, draw_ms, present_ms, frame_ms;
    double allocations, allocated_kb;
  };

  Frame play_frame();

  const Game& game_;
  const Scene& scene_;
  Size framebuffer_;
  Profiler profiler_;
};

}  // namespace perfd::bench::detail
