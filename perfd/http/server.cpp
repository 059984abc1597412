#include "perfd/http/server.hpp"

#include <array>
#include <utility>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http.hpp>
#include <boost/url/parse.hpp>
#include <netinet/tcp.h>

#include "perfd/http/connections.hpp"
#include "perfd/http/handler_pools.hpp"
#include "perfd/support/error.hpp"
#include "perfd/support/text.hpp"

namespace perfd::http {
namespace {

namespace beast = boost::beast;
using asio::ip::tcp;
using namespace std::chrono_literals;

using Parser = beast::http::request_parser<beast::http::string_body>;

/// A picture that needs a token is fetched by script, and so shown from a blob.
constexpr const char* content_policy =
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self' blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
constexpr auto idle_limit = 30s;
constexpr auto transfer_limit = 120s;
constexpr auto linger_limit = 5s;

std::optional<Request> read_head(const Parser::value_type& message) {
  const auto url = boost::urls::parse_origin_form(message.target());
  if (!url) return std::nullopt;
  Request request{.method = message.method_string(),
                  .path = {url->segments().begin(), url->segments().end()},
                  .authorization = message[beast::http::field::authorization],
                  .host = message[beast::http::field::host],
                  .origin = message[beast::http::field::origin]};
  for (const char* header : {"Forwarded", "X-Forwarded-For", "X-Real-IP"}) {
    request.forwarded |= message.count(header) > 0;
  }
  if (request.method == "HEAD") request.method = "GET";
  for (const auto& parameter : url->params()) request.query[parameter.key] = parameter.value;
  return request;
}

Response too_large(std::size_t limit) {
  return error_response(413, fmt::format("the body is over the limit of {} KiB", limit >> 10U));
}

/// Nothing if the client has gone, or gone quiet.
std::optional<Response> explain(beast::error_code error, std::size_t body_limit) {
  using Cause = beast::http::error;
  if (error == Cause::body_limit) return too_large(body_limit);
  if (error == Cause::header_limit) return error_response(431, "the headers are over 8 KiB");
  if (error.category() != make_error_code(Cause::bad_method).category()) return std::nullopt;
  if (error == Cause::end_of_stream) return std::nullopt;
  return error_response(400, "this is not valid HTTP: " + error.message());
}

/// What all connections share.
struct Site {
  const Router& router;
  ResponseCounts& responses;
  Connections& connections;
  HandlerPools pools;
};

class Client {
 public:
  static asio::awaitable<void> serve(tcp::socket socket, Site& site) {
    Client self{std::move(socket), site};
    for (bool again = true; again;) {
      Parser parser;
      parser.body_limit(max_upload_bytes);
      std::optional<Response> response = co_await self.answer(parser);
      if (!response) co_return;
      // While others wait for a place, not even a busy client may keep its own.
      again = parser.is_done() && parser.keep_alive() && !site.connections.is_full();
      const bool head_only = parser.get().method() == beast::http::verb::head;
      if (!co_await self.send(*response, again, head_only)) co_return;
    }
    co_await self.linger();
  }

 private:
  Client(tcp::socket socket, Site& site)
      : stream_{std::move(socket)},
        site_{site},
        entry_{site.connections, [this] { stream_.close(); }} {}

  void wait_for(Awaiting what, Clock::duration limit) {
    entry_.begin(what);
    stream_.expires_after(limit);
  }

  asio::awaitable<std::optional<Response>> answer(Parser& parser) {
    wait_for(Awaiting::request, idle_limit);
    const auto head = co_await beast::http::async_read_header(stream_, buffer_, parser, await);
    if (const auto error = std::get<0>(head)) co_return explain(error, max_upload_bytes);

    std::optional<Request> request = read_head(parser.get());
    if (!request) co_return error_response(400, "the request's path is not a valid URL");
    const std::variant<const Route*, Response> admission = site_.router.admit(*request);
    if (const Response* refusal = std::get_if<Response>(&admission)) co_return *refusal;
    const Route& route = *std::get<const Route*>(admission);
    if (parser.content_length().value_or(0) > route.max_body_bytes) {
      co_return too_large(route.max_body_bytes);
    }
    parser.body_limit(route.max_body_bytes);
    if (request->method == "GET" && !parser.is_done()) {
      co_return error_response(400, "a GET takes no body");
    }

    wait_for(Awaiting::body, transfer_limit);
    if (beast::iequals(parser.get()[beast::http::field::expect], "100-continue")) {
      const std::string_view go_on = "HTTP/1.1 100 Continue\r\n\r\n";
      co_await asio::async_write(stream_, asio::buffer(go_on), await);
    }
    // Beast reads no more at a time than the buffer has room for.
    if (!parser.is_done()) buffer_.reserve(std::size_t{64} << 10U);
    parser.eager(true);
    while (!parser.is_done()) {
      const auto read = co_await beast::http::async_read_some(stream_, buffer_, parser, await);
      if (const auto error = std::get<0>(read)) co_return explain(error, route.max_body_bytes);
      entry_.add_progress(std::get<1>(read));
    }
    entry_.begin(Awaiting::handler);
    request->body = std::move(parser.get().body());
    co_return co_await site_.pools.answer(route, *request);
  }

  asio::awaitable<bool> send(Response& response, bool keep_alive, bool head_only) {
    beast::http::response<beast::http::string_body> message;
    ++site_.responses.at(response.status / 100);
    message.result(response.status);
    message.set("Content-Type", response.content_type);
    message.set("Cache-Control", "no-cache");
    message.set("X-Content-Type-Options", "nosniff");
    message.set("Cross-Origin-Resource-Policy", "same-origin");
    message.set("Content-Security-Policy", content_policy);
    for (const auto& [name, value] : response.headers) message.set(name, value);
    message.keep_alive(keep_alive);
    message.content_length(response.body.size());
    if (!head_only) message.body() = std::move(response.body);

    wait_for(Awaiting::reader, transfer_limit);
    for (beast::http::response_serializer<beast::http::string_body> rest{message};
         !rest.is_done();) {
      const auto sent = co_await beast::http::async_write_some(stream_, rest, await);
      if (std::get<0>(sent)) co_return false;
      entry_.add_progress(std::get<1>(sent));
    }
    co_return true;
  }

  /// Closing with a refused body still unread would reset the connection, and lose the refusal.
  asio::awaitable<void> linger() {
    beast::error_code error;
    error = stream_.socket().shutdown(tcp::socket::shutdown_send, error);
    wait_for(Awaiting::request, linger_limit);
    std::array<char, 16384> discarded{};
    while (!error) {
      const auto read = co_await stream_.async_read_some(asio::buffer(discarded), await);
      error = std::get<0>(read);
    }
  }

  beast::tcp_stream stream_;
  beast::flat_buffer buffer_;
  Site& site_;
  Connections::Entry entry_;
};

/// Or the system would take megabytes for a client that reads nothing, and they would pass for
/// progress.
void limit_unsent_bytes(tcp::socket& socket) {
  constexpr int bytes = 128 << 10;
  setsockopt(socket.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &bytes, sizeof bytes);
}

asio::awaitable<void> accept_connections(tcp::acceptor& acceptor, Site& site) {
  asio::steady_timer pause{acceptor.get_executor()};
  for (;;) {
    auto [error, socket] = co_await acceptor.async_accept(await);
    if (error) {
      // Most likely out of descriptors, which trying again at once would not mend.
      pause.expires_after(100ms);
      co_await pause.async_wait(await);
      continue;
    }
    // Meanwhile, newer clients wait in the system's queue.
    while (!site.connections.make_room()) {
      pause.expires_after(5ms);
      co_await pause.async_wait(await);
    }
    limit_unsent_bytes(socket);
    asio::co_spawn(acceptor.get_executor(), Client::serve(std::move(socket), site), asio::detached);
  }
}

tcp::endpoint resolve(asio::io_context& context, const std::string& address) {
  const std::size_t colon = address.rfind(':');
  const std::string port = colon != std::string::npos ? address.substr(colon + 1) : "";
  std::string host = address.substr(0, colon);
  std::erase_if(host, [](char letter) { return letter == '[' || letter == ']'; });
  if (host.empty() || !parse_number<std::uint16_t>(port)) {
    throw Error{"cannot listen on \"{}\": expected HOST:PORT, such as 127.0.0.1:7077", address};
  }
  return *tcp::resolver{context}.resolve(host, port).begin();
}

}  // namespace

struct Server::Network {
  /// First, because the clients that are left go only with the context.
  Connections connections;
  asio::io_context context{1};
  tcp::acceptor acceptor{context};
  ResponseCounts responses{};
};

Server::Server(const std::string& address) : network_{std::make_unique<Network>()} {
  try {
    network_->acceptor = tcp::acceptor{network_->context, resolve(network_->context, address)};
  } catch (const boost::system::system_error& error) {
    throw Error{"cannot listen on {}: {}", address, error.code().message()};
  }
}

Server::~Server() = default;

std::string Server::url() const {
  const tcp::endpoint endpoint = network_->acceptor.local_endpoint();
  const std::string host = endpoint.address().to_string();
  return fmt::format("http://{}:{}", endpoint.address().is_v6() ? '[' + host + ']' : host,
                     endpoint.port());
}

bool Server::is_on_loopback() const {
  return network_->acceptor.local_endpoint().address().is_loopback();
}

const ResponseCounts& Server::responses() const {
  return network_->responses;
}

void Server::run(const Router& router, const std::stop_token& stop) {
  asio::io_context& context = network_->context;
  Site site{router, network_->responses, network_->connections};
  const std::stop_callback stop_serving{stop, [&] { context.stop(); }};
  asio::co_spawn(context, accept_connections(network_->acceptor, site), asio::detached);
  context.run();
}

}  // namespace perfd::http
