#pragma once

#include <cstdio>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "game/bench/wrap/meter.hpp"
#include "game/bench/wrap/screen.hpp"

namespace perfd::wrap {

/// The game's side of the protocol. It has a socket, since a launcher script may take standard
/// input.
class Conversation {
 public:
  /// False if the driver does not listen, as when it already talks to another process.
  bool greet(Screen& screen);
  /// Answers the step if this is its last frame.
  void add_frame(const FrameFigures& frame, const Screen& screen);
  /// Answers other requests until a frame is wanted. Ends the process if none is.
  void await_step(Screen& screen);
  /// The game is exiting.
  void say_farewell(int frame);
  [[noreturn]] void fail(const std::string& why);

 private:
  void send(const nlohmann::json& reply);
  void send_line(const std::string& reply);

  int socket_ = -1;
  std::FILE* requests_ = nullptr;
  std::size_t frames_wanted_ = 0;
  std::vector<FrameFigures> frames_;
};

}  // namespace perfd::wrap
