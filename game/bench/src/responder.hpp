#pragma once

#include <cstddef>
#include <exception>
#include <iosfwd>
#include <optional>
#include <string>

#include "perfd/bench.hpp"
#include "recorder.hpp"

namespace perfd::bench::detail {

/// Whether `Game::debug` says anything.
enum class Build { known, unknown };

/// The game's side of protocol 1. The loop is the caller's:
///
///   while (responder.next_frame()) play_a_frame();
class Responder {
 public:
  /// Greets the driver. The game and the streams must outlive the responder.
  Responder(const Game& game, Build build, std::istream& requests, std::ostream& replies);

  /// Ends the frame in play, and answers requests until one asks for another. False means quit.
  bool next_frame();

  /// If `action` throws, its message is the answer to the request in hand.
  template <typename Action>
  void attempt(Action action) {
    try {
      action();
    } catch (const std::exception& error) {
      refuse(error);
    }
  }

  /// Throws if no scene is set up.
  Recorder& recorder();

 private:
  void answer(const std::string& line);
  void finish_frame();
  void refuse(const std::exception& error);
  void send(const std::string& reply);

  const Game& game_;
  std::istream& requests_;
  std::ostream& replies_;
  std::optional<Recorder> recorder_;
  /// Of the `step` in hand, counting the one in play.
  std::size_t frames_left_ = 0;
  bool has_quit_ = false;
};

}  // namespace perfd::bench::detail
