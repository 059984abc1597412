#include "connection.hpp"

#include <cstdio>
#include <cstdlib>
#include <iostream>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

#include "socket.hpp"

namespace perfd::bench::detail {

Connection::Connection() {
  const char* address = std::getenv("PERFD_CONNECT");
  if (address == nullptr) {
#ifdef _WIN32
    // In text mode, Windows changes line endings, and may split a reply into several writes.
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
#endif
    requests_ = &std::cin;
    replies_ = &std::cout;
    return;
  }
  socket_ = connect_to(address);
  if (!socket_) {
    std::cerr << "cannot connect to the driver at " << address << '\n';
    return;
  }
  over_socket_.rdbuf(socket_.get());
  requests_ = &over_socket_;
  replies_ = &over_socket_;
}

}  // namespace perfd::bench::detail
