#include "perfd/driver/spare_cores.hpp"

#include <algorithm>

namespace perfd {
namespace {

bool was_crowded(const FrameClocks& turn) {
  return turn.lost_ms > 0.05 * turn.wall_ms;
}

/// The waits of a single thread are known exactly, and are simply taken out.
bool used_threads(const FrameClocks& turn) {
  return turn.helpers_ms > std::max(least_helpers_ms, 0.1 * turn.cpu_ms);
}

}  // namespace

void SpareCores::begin_round() {
  busy_probes_ = std::min(busy_probes_, patience - 1);
  threaded_frames_ = 0;
}

void SpareCores::await_after(std::span<const FrameClocks> turns) {
  for (const FrameClocks& turn : turns) {
    const double earned = 3 * turn.wall_ms / milliseconds(Launcher::probe_time);
    probes_left_ = std::min<double>(probes_left_ + earned, patience);
  }
  threaded_frames_ = std::ranges::any_of(turns, used_threads) ? threaded_frames_ + 1 : 0;
  // A thread for sound or for loading wakes only now and then.
  constexpr int fewest_frames = 2;
  if (threaded_frames_ < fewest_frames || std::ranges::none_of(turns, was_crowded)) return;
  while (probes_left_ >= 1 && !has_given_up()) {
    --probes_left_;
    busy_probes_ = launcher_.has_spare_cores() ? 0 : busy_probes_ + 1;
    if (busy_probes_ == 0) return;
  }
}

}  // namespace perfd
