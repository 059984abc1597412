#pragma once

#include "perfd/process/process.hpp"

namespace perfd {

/// The protocol over loopback, for a game with no usable standard input. It takes one connection,
/// and then listens no more. All that the game prints is its log.
class TcpTransport final : public Transport {
 public:
  /// Starts the command, with the address in that variable, as HOST:PORT.
  TcpTransport(Command command, const std::string& variable);

  bool has_connected() const override { return !listener_.is_open(); }
  bool has_hung_up() const { return has_connected() && !connection_.is_open(); }
  bool write(std::string_view bytes) override;
  void close_input() override;
  Event next_event(Clock::time_point deadline) override;
  pid_t supervisor() const { return process_->supervisor(); }

 private:
  std::string_view receive();

  Descriptor listener_, connection_;
  std::optional<Process> process_;
  std::vector<char> buffer_ = std::vector<char>(std::size_t{1} << 16U);
};

}  // namespace perfd
