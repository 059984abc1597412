#pragma once

#include <functional>
#include <memory>
#include <string>

#include "perfd/http/router.hpp"

namespace perfd::http {

/// HTTP/1.1 on one network thread. Handlers run on a pool, so that SQLite never stalls a socket.
class Server {
 public:
  /// Listens on `HOST:PORT` at once. Port 0 takes any free one.
  explicit Server(const std::string& address);
  ~Server();

  /// `http://127.0.0.1:7077`.
  std::string url() const;
  /// Serves until SIGINT or SIGTERM. From the call of `announce` on, either ends it cleanly.
  void run(const Router& router, const std::function<void()>& announce);

 private:
  struct Network;
  std::unique_ptr<Network> network_;
};

}  // namespace perfd::http
