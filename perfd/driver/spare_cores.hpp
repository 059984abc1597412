#pragma once

#include <span>

#include "perfd/driver/cpu_meter.hpp"

namespace perfd {

/// Holds back the turns on all cores while other programs have those cores. A game's threads cannot
/// run side by side then, so such turns would show no more than one core does.
class SpareCores {
 public:
  /// It must outlive this.
  explicit SpareCores(Launcher& launcher) : launcher_{launcher} {}

  /// A machine that was given up on gets one more look in each round.
  void begin_round();
  /// Call it after both builds have played a frame, with how that went. It may wait.
  void await_after(std::span<const FrameClocks> turns);
  bool has_given_up() const { return busy_probes_ == patience; }

  /// A machine that is busy for so many probes running, about a second, is given up on.
  static constexpr int patience = 50;

 private:
  Launcher& launcher_;
  /// Playing earns probes, so that waiting takes at most three quarters of the time.
  double probes_left_ = patience;
  /// Each counts the latest in a row.
  int busy_probes_ = 0, threaded_frames_ = 0;
};

}  // namespace perfd
