#pragma once

#include "perfd/process/process.hpp"

namespace perfd {

struct Listener {
  /// Its address is HOST:PORT.
  static Listener on_loopback();
  /// Its address is an abstract Unix socket's name. A message costs a fraction of one over TCP.
  static Listener on_this_machine();

  Descriptor socket;
  std::string address;
};

/// The protocol over a socket, for a game with no usable standard input. It takes one connection,
/// and then listens no more. All that the game prints is its log.
class SocketTransport final : public Transport {
 public:
  /// Starts the command, with the address in that variable.
  SocketTransport(Command command, const std::string& variable, Listener listener);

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
