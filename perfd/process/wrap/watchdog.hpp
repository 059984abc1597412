#pragma once

#include <optional>
#include <string>

#include "perfd/process/process.hpp"
#include "perfd/process/process_tree.hpp"

namespace perfd {

/// Looks at a wrapped game that is silent, and tells one that is slow from one that will never
/// speak. Each `require` is told how long has passed since the last, and throws with the cause.
class Watchdog {
 public:
  Watchdog(Command command, pid_t supervisor, Seconds patience)
      : command_{std::move(command)}, tree_{supervisor}, patience_{patience} {}

  /// Before the first frame: it has to keep taking memory.
  void require_loading(Seconds passed);
  /// Afterwards: it has to keep running.
  void require_work(Seconds passed);
  void reset() { stood_ = {}; }

  /// For a game that has ended with no frame shown. `how` is such as `exited with status 3`.
  [[noreturn]] void explain_early_end(std::string_view how) const;

 private:
  /// Whether its patience is up. Time in which the machine kept the game waiting does not count.
  bool has_stood_too_long(Seconds passed, bool has_moved);
  std::string why_no_frame() const;

  Command command_;
  ProcessTree tree_;
  Seconds patience_, stood_{};
  double peak_kb_ = 0, cpu_ms_ = 0, waiting_ms_ = 0;
  /// Why a program that it has been seen to run cannot be wrapped, and for how long it has run.
  std::optional<std::string> obstacle_;
  Seconds obstructed_{};
};

}  // namespace perfd
