// Where handlers run, off the network's thread. Only server.cpp includes this.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <tuple>
#include <utility>

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/use_awaitable.hpp>

#include "perfd/http/router.hpp"
#include "perfd/process/self.hpp"

namespace perfd::http {

namespace asio = boost::asio;

/// Failures on a socket are everyday events, so they come back as values.
inline constexpr auto await = asio::as_tuple(asio::use_awaitable);

class HandlerPools {
 public:
  /// For the network's thread only.
  asio::awaitable<Response> answer(const Route& route, const Request& request) {
    if (request.method == "GET") return read(route, request);
    return asio::co_spawn(writers_, run_write(route, request), asio::use_awaitable);
  }

 private:
  struct Read {
    explicit Read(const asio::any_io_executor& executor)
        : answered{executor, asio::steady_timer::time_point::max()} {}

    asio::steady_timer answered;
    std::atomic<bool> begun = false;
    Response response;
  };
  using Question = std::tuple<decltype(Request::path), decltype(Request::query), std::string>;

  /// After a change, every open dashboard asks the same things at once. Those that are still
  /// waiting share one answer, which is as fresh as their own would have been.
  asio::awaitable<Response> read(const Route& route, const Request& request) {
    const Question question(request.path, request.query, request.authorization);
    if (const std::shared_ptr<Read> other = reads_[question]; other && !other->begun) {
      co_await other->answered.async_wait(await);
      co_return other->response;
    }
    const auto executor = co_await asio::this_coro::executor;
    const auto own = std::make_shared<Read>(executor);
    reads_[question] = own;
    co_await asio::co_spawn(readers_, run_read(route, request, *own), asio::use_awaitable);
    if (const auto newest = reads_.find(question); newest != reads_.end() && newest->second == own)
      reads_.erase(newest);
    if (own->answered.cancel() > 0) co_return own->response;
    co_return std::move(own->response);
  }

  static asio::awaitable<void> run_read(const Route& route, const Request& request, Read& read) {
    read.begun = true;
    read.response = respond(route, request);
    co_return;
  }

  static asio::awaitable<Response> run_write(const Route& route, const Request& request) {
    // Nobody is watching an upload, so on a busy machine its thread gives way to the readers.
    lower_thread_priority();
    co_return respond(route, request);
  }

  std::map<Question, std::shared_ptr<Read>> reads_;
  /// Writes have threads of their own, so that a queue of uploads never holds up a reader.
  asio::thread_pool readers_{4}, writers_{2};
};

}  // namespace perfd::http
