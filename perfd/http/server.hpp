#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <stop_token>
#include <string>

#include "perfd/http/router.hpp"

namespace perfd::http {

/// How many responses of each class have been sent: index 4 counts the 4xx.
using ResponseCounts = std::array<std::atomic<std::uint64_t>, 6>;

/// HTTP/1.1 on one network thread. Handlers run on pools, so that SQLite never stalls a socket.
class Server {
 public:
  /// Listens on `HOST:PORT` at once. Port 0 takes any free one.
  explicit Server(const std::string& address);
  ~Server();

  /// `http://127.0.0.1:7077`.
  std::string url() const;
  bool is_on_loopback() const;
  const ResponseCounts& responses() const;
  /// Serves until `stop`. Then it waits for the handlers at work, and drops the other requests.
  void run(const Router& router, const std::stop_token& stop);

 private:
  struct Network;
  std::unique_ptr<Network> network_;
};

}  // namespace perfd::http
