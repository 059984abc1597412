#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "perfd/bench.hpp"
#include "stopwatch.hpp"

namespace perfd::bench::detail {

/// One number per frame, by name.
using Columns = std::map<std::string, std::vector<double>>;

struct Recording {
  Columns channels;
  Columns scopes;
};

enum Phase : std::size_t { update_phase, draw_phase, present_phase, phase_count };

/// Throws, listing the scenes, if there is none of that name.
const Scene& find_scene(const Game& game, const std::string& name);

/// Times the frames of one case of a scene. A process has one at a time.
class Recorder {
 public:
  /// Sets the scene up. The game and the scene must outlive the recorder.
  Recorder(const Game& game, const Scene& scene, const Setup& setup);
  ~Recorder();
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  /// Plays frames by the scene's callbacks. It is made of the steps below.
  Recording play(std::size_t frames);

  /// Starts a recording of this many frames.
  void expect(std::size_t frames);
  void begin_frame() noexcept;
  /// The phase lasts until the next, or the end of the frame.
  void begin_phase(Phase phase) noexcept;
  void run_phases();
  /// Throws if the game has failed, or has misused a scope.
  void end_frame();
  /// Stops the frame in play, if there is one, and records nothing.
  void abandon() noexcept;
  Recording take();

  const Scene& scene() const { return scene_; }
  Size framebuffer() const { return framebuffer_; }
  /// In hexadecimal, or empty if the scene has none.
  std::string state_hash() const;

 private:
  struct Frame {
    Clock::time_point began;
    Clock::time_point phase_began;
    std::optional<Phase> phase;
    std::array<std::optional<double>, phase_count> phase_ms;
    std::uint64_t allocations_before;
    std::uint64_t bytes_before;
  };

  void end_phase(Clock::time_point now) noexcept;
  void record(const std::string& channel, double value);
  void record_scopes(double frame_ms);

  const Game& game_;
  const Scene& scene_;
  Size framebuffer_;
  Frame frame_{};
  /// Channels may not come and go, so they are the phases of the first frame. Others are scopes.
  std::optional<std::vector<Phase>> phase_channels_;

  std::size_t frames_expected_ = 0;
  std::size_t frames_recorded_ = 0;
  Columns channels_;
  /// By the scope's index, from when it first runs in a frame.
  std::map<std::size_t, std::vector<double>> scope_ms_;
};

}  // namespace perfd::bench::detail
