#pragma once

#include <array>
#include <csignal>

namespace perfd::cli {

/// While one lives, Ctrl-C, SIGTERM and the loss of the terminal only ask perfctl to finish.
/// Asking again, a few seconds later, ends it at once.
class Interruption {
 public:
  Interruption();
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption();

  static bool has_come();

 private:
  static constexpr std::array signals{SIGINT, SIGTERM, SIGHUP};
  std::array<sighandler_t, signals.size()> earlier_{};
};

}  // namespace perfd::cli
