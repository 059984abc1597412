#include "socket.hpp"

#if defined(_WIN32) || __has_include(<arpa/inet.h>)
#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdlib>

#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>
#else
#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>
#endif

namespace perfd::bench::detail {
namespace {

#ifdef _WIN32
using ByteCount = int;

SOCKET open_socket() {
  WSADATA details;
  WSAStartup(MAKEWORD(2, 2), &details);
  return socket(AF_INET, SOCK_STREAM, 0);
}
void close_socket(SOCKET handle) {
  closesocket(handle);
  WSACleanup();
}
bool was_interrupted() {
  return WSAGetLastError() == WSAEINTR;
}
#else
using ByteCount = std::size_t;

int open_socket() {
  return socket(AF_INET, SOCK_STREAM, 0);
}
void close_socket(int handle) {
  close(handle);
}
bool was_interrupted() {
  return errno == EINTR;
}
#endif

/// Writes are whole replies, so only reading is buffered.
class Socket final : public std::streambuf {
 public:
  ~Socket() override { close_socket(handle); }

  const decltype(open_socket()) handle = open_socket();

 private:
  int_type underflow() override {
    std::streamsize length = 0;
    do {
      length = recv(handle, buffer_.data(), static_cast<ByteCount>(buffer_.size()), 0);
    } while (length < 0 && was_interrupted());
    if (length <= 0) return traits_type::eof();
    setg(buffer_.data(), buffer_.data(), buffer_.data() + length);
    return traits_type::to_int_type(buffer_[0]);
  }

  std::streamsize xsputn(const char* bytes, std::streamsize count) override {
    std::streamsize sent = 0;
    while (sent < count) {
      const auto length = send(handle, bytes + sent, static_cast<ByteCount>(count - sent), 0);
      if (length < 0 && !was_interrupted()) break;
      if (length > 0) sent += length;
    }
    return sent;
  }

  std::array<char, 4096> buffer_{};
};

}  // namespace

std::unique_ptr<std::streambuf> connect_to(const std::string& address) {
  auto link = std::make_unique<Socket>();
  const std::size_t colon = address.rfind(':');
  sockaddr_in driver{};
  driver.sin_family = AF_INET;
  driver.sin_port = htons(static_cast<std::uint16_t>(std::atoi(address.c_str() + (colon + 1))));
  if (inet_pton(AF_INET, address.substr(0, colon).c_str(), &driver.sin_addr) != 1 ||
      connect(link->handle, reinterpret_cast<sockaddr*>(&driver), sizeof driver) != 0) {
    return nullptr;
  }
  return link;
}

}  // namespace perfd::bench::detail

#else
std::unique_ptr<std::streambuf> perfd::bench::detail::connect_to(const std::string&) {
  return nullptr;
}
#endif
