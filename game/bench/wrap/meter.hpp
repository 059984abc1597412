#pragma once

#include <atomic>
#include <cstdint>

#include "game/bench/wrap/time/stopwatch.hpp"

namespace perfd::wrap {

struct FrameFigures {
  Time update, draw, present, slept;
  std::uint64_t draw_calls, allocations, allocated_bytes;
  std::int64_t texture_bytes;
};

/// In all the textures that the game holds now.
inline constinit std::atomic<std::int64_t> texture_bytes = 0;
/// When this thread's first draw call of the frame came, by its stopwatch.
inline constinit thread_local Time first_drew_at{};

inline void note_drawing() {
  if (first_drew_at == Time{}) [[unlikely]]
    first_drew_at = stopwatch();
}

/// Measures the lead's frames.
class Meter {
 public:
  void begin_frame();
  /// What follows is the wait for the GPU, and for the game's other threads.
  void end_drawing() { drawn_at_ = elapsed(); }
  FrameFigures end_frame();

 private:
  Time elapsed() const;

  /// Each thread has a stopwatch of its own, and a frame may end on another than it began on.
  const Thread* began_on_ = nullptr;
  Time began_at_{}, really_began_at_{}, drawn_at_{};
  FrameFigures totals_{};
};

}  // namespace perfd::wrap
