#include "perfd/process/socket_transport.hpp"

#include <cerrno>
#include <cstring>

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/un.h>

namespace perfd {
namespace {

/// The system fills in the rest of the place.
template <typename Place>
Descriptor listen_at(Place& place, socklen_t given_length) {
  auto* generic = reinterpret_cast<sockaddr*>(&place);
  Descriptor listener{socket(generic->sa_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)};
  socklen_t length = sizeof place;
  if (bind(listener.get(), generic, given_length) != 0 || listen(listener.get(), 1) != 0 ||
      getsockname(listener.get(), generic, &length) != 0) {
    throw Error{"cannot listen for the game: {}", std::strerror(errno)};
  }
  return listener;
}

}  // namespace

Listener Listener::on_loopback() {
  sockaddr_in place{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  return {listen_at(place, sizeof place), fmt::format("127.0.0.1:{}", ntohs(place.sin_port))};
}

Listener Listener::on_this_machine() {
  sockaddr_un place{.sun_family = AF_UNIX};
  return {listen_at(place, sizeof place.sun_family), &place.sun_path[1]};
}

SocketTransport::SocketTransport(Command command, const std::string& variable, Listener listener)
    : listener_{std::move(listener.socket)} {
  command.environment[variable] = listener.address;
  command.prints_only_a_log = true;
  process_.emplace(command).close_input();
}

Transport::Event SocketTransport::next_event(Clock::time_point deadline) {
  const auto event =
      process_->next_event(deadline, (has_connected() ? connection_ : listener_).get());
  return event ? *event : Event{Event::output, receive()};
}

std::string_view SocketTransport::receive() {
  constexpr int on = 1;
  if (!has_connected()) {
    connection_ =
        Descriptor{accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK)};
    if (connection_.is_open()) listener_ = {};
    setsockopt(connection_.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    return {};
  }
  const ssize_t length = read(connection_.get(), buffer_.data(), buffer_.size());
  if (length == 0 || (length < 0 && errno != EAGAIN && errno != EINTR)) connection_ = {};
  // A game that writes a reply in pieces would otherwise wait 40 ms for our acknowledgement.
  setsockopt(connection_.get(), IPPROTO_TCP, TCP_QUICKACK, &on, sizeof on);
  return {buffer_.data(), length > 0 ? static_cast<std::size_t>(length) : 0};
}

bool SocketTransport::write(std::string_view bytes) {
  const ssize_t sent = send(connection_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
  // If it has hung up, its exit will say more than this can.
  return sent == std::ssize(bytes) || (sent < 0 && errno != EAGAIN);
}

void SocketTransport::close_input() {
  shutdown(connection_.get(), SHUT_WR);
}

}  // namespace perfd
