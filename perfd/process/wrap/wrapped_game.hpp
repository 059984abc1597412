#pragma once

#include <memory>

#include "perfd/process/socket_transport.hpp"
#include "perfd/process/wrap/scratch_folder.hpp"
#include "perfd/process/wrap/watchdog.hpp"

namespace perfd {

/// A wrapped game's connection. Where no frame comes, it does not wait for long, and throws an
/// Error that says why.
class WrappedGame final : public Transport {
 public:
  /// `files` are the game's own, and go when it does.
  WrappedGame(const Command& command, std::unique_ptr<ScratchFolder> files, Seconds frame_timeout);

  bool has_connected() const override { return game_.has_connected(); }
  bool write(std::string_view bytes) override;
  void close_input() override { game_.close_input(); }
  Event next_event(Clock::time_point deadline) override;
  pid_t supervisor() const { return game_.supervisor(); }

 private:
  std::unique_ptr<ScratchFolder> files_;
  SocketTransport game_;
  Watchdog watchdog_;
  Clock::time_point next_look_;
  int looks_since_hang_up_ = 0;
};

}  // namespace perfd
