#include "connection.hpp"

#if __has_include(<arpa/inet.h>)
#include <array>
#include <cerrno>
#include <cstdlib>

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

namespace perfd::bench::detail {
namespace {

/// Writes are whole replies, so only reading is buffered.
class Socket final : public std::streambuf {
 public:
  ~Socket() override { close(descriptor); }

  const int descriptor = socket(AF_INET, SOCK_STREAM, 0);

 private:
  int_type underflow() override {
    ssize_t length = 0;
    while ((length = read(descriptor, buffer_.data(), buffer_.size())) < 0 && errno == EINTR) {
    }
    if (length <= 0) return traits_type::eof();
    setg(buffer_.data(), buffer_.data(), buffer_.data() + length);
    return traits_type::to_int_type(buffer_[0]);
  }

  std::streamsize xsputn(const char* bytes, std::streamsize count) override {
    std::streamsize sent = 0;
    while (sent < count) {
      const ssize_t length =
          write(descriptor, bytes + sent, static_cast<std::size_t>(count - sent));
      if (length < 0 && errno != EINTR) break;
      if (length > 0) sent += length;
    }
    return sent;
  }

  std::array<char, 4096> buffer_{};
};

}  // namespace

std::unique_ptr<std::streambuf> connect_to(const std::string& address) {
  const std::size_t colon = address.rfind(':');
  sockaddr_in driver{};
  driver.sin_family = AF_INET;
  driver.sin_port = htons(static_cast<std::uint16_t>(std::atoi(address.c_str() + (colon + 1))));
  auto link = std::make_unique<Socket>();
  if (inet_pton(AF_INET, address.substr(0, colon).c_str(), &driver.sin_addr) != 1 ||
      connect(link->descriptor, reinterpret_cast<sockaddr*>(&driver), sizeof driver) != 0) {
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
