#pragma once

#include <cstddef>
#include <optional>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "perfd/formats/protocol.hpp"
#include "perfd/model/build.hpp"
#include "perfd/model/run.hpp"
#include "perfd/process/process.hpp"
#include "perfd/process/process_tree.hpp"
#include "perfd/process/tcp_link.hpp"
#include "perfd/support/log_tail.hpp"

namespace perfd {

/// One game process, driven through the protocol:
///
///   Game game{build, settings, Game::Idle::running, stop};
///   game.start_case(subject);
///   game.record(settings.frames);
///   Round round = game.finish_case();
///   game.quit();
///
/// Whatever the game does wrong is an Error that says when, with the end of its log.
class Game {
 public:
  /// What the game does while it is not being asked anything.
  enum class Idle { running, suspended };

  /// Waits for the greeting.
  Game(const Build& build, Settings settings, Idle idle, std::stop_token stop);

  const std::string& name() const { return greeting_.name; }
  const GameInfo& info() const { return greeting_.info; }

  /// Sets the case up and plays its warm-up frames. Returns the time of the quickest, if any.
  std::optional<double> start_case(const Case& subject);
  void record(std::size_t frames);
  /// Records a few frames in lockstep. Give both sides the same `cpu` for the same frames.
  void take_turn(std::size_t frames, int cpu);
  /// Given a `picture`, also fills it with the last frame as a PNG, if the game offers one.
  Round finish_case(std::string* picture = nullptr);
  void quit();

 private:
  template <typename Work>
  auto explaining_errors(Work work);

  void step(std::size_t frames);
  /// Adds the frames of `unread_steps_` to the round.
  void read_steps();
  bool send(const std::string& request);
  std::string ask(const std::string& request);
  std::string await_reply();
  /// Takes the next reply out of `pending_`, moving what stands before it to the log.
  std::optional<std::string> take_reply();
  void suspend_if_allowed();

  const Build& build_;
  Settings settings_;
  bool suspends_;
  /// Without it, the protocol is on the standard streams.
  std::optional<TcpLink> link_;
  Process process_;
  ProcessTree tree_;
  LogTail log_;
  /// Standard output not yet sorted into replies and log; no line ends before `scanned_`.
  std::string pending_;
  std::size_t scanned_ = 0;
  std::string activity_ = "starting";

  protocol::Greeting greeting_;
  Round round_;
  /// Replies, with their frame counts. Between two turns our caches are cold, and reading each as
  /// it came would cost several times as much.
  std::vector<std::pair<std::string, std::size_t>> unread_steps_;
  std::size_t unread_bytes_ = 0;
  double cpu_wait_at_start_ms_ = 0;
};

}  // namespace perfd
