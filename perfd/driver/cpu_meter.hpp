#pragma once

#include <functional>
#include <span>
#include <vector>

#include "perfd/driver/testbed.hpp"

namespace perfd {

/// One frame, as seen from outside the game.
struct FrameClocks {
  /// From the request to the reply.
  double wall_ms = 0;
  double cpu_ms = 0;
  /// The least that other programs added to `wall_ms`, by keeping the game from a CPU.
  double lost_ms = 0;
  /// How long the threads other than the busiest ran.
  double helpers_ms = 0;
};

/// Reads the system's clocks around each recorded frame of one round.
class CpuMeter {
 public:
  /// A game that is `suspended` between frames needs a CPU even to stop.
  CpuMeter(Probes& probes, bool suspended, std::function<Clock::time_point()> now = Clock::now)
      : probes_{probes}, suspended_{suspended}, now_{std::move(now)} {}

  void begin_frame();
  void end_frame();
  /// The latest may yet gain a little CPU time.
  std::span<const FrameClocks> frames() const { return frames_; }
  /// Gives the round `cpu_ms`, and the totals that are measured here.
  void finish(Round& round);

 private:
  /// What a game does after its reply belongs to that frame, and the kernel may count some late.
  void close_last_frame(const CpuUsage& now);

  Probes& probes_;
  bool suspended_;
  std::function<Clock::time_point()> now_;
  CpuUsage first_, at_begin_, at_end_;
  Clock::time_point began_, ended_;
  std::vector<FrameClocks> frames_;
};

/// Takes the time that was lost to other programs out of the round's frames, phases and scopes. It
/// leaves alone a game whose times are not those of the driver's clock.
void remove_cpu_waits(Round& round, std::span<const FrameClocks> frames, const Channels& described);

}  // namespace perfd
