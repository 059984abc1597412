#pragma once

#include <string>
#include <string_view>

#include "perfd/process/descriptor.hpp"

namespace perfd {

/// The protocol's lines over loopback, for a game with no usable standard input. It takes one
/// connection, and then listens no more.
class TcpLink {
 public:
  TcpLink();

  /// HOST:PORT.
  const std::string& address() const { return address_; }
  bool has_connected() const { return !listener_.is_open(); }

  /// What to wait on before `receive`. Negative once the game has hung up.
  int descriptor() const { return has_connected() ? connection_.get() : listener_.get(); }
  /// May be empty.
  std::string receive();
  /// Never blocks. False if the game has let its input pile up.
  bool write(std::string_view bytes);
  void close_input();

 private:
  Descriptor listener_, connection_;
  std::string address_;
};

}  // namespace perfd
