#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "perfd/driver/testbed.hpp"
#include "perfd/formats/protocol.hpp"
#include "perfd/support/log_tail.hpp"

namespace perfd {

/// One game process, driven through the protocol:
///
///   Game game{build, settings, testbed};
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
  Game(const Build& build, Settings settings, const Testbed& testbed, Idle idle = Idle::running);

  const std::string& name() const { return greeting_.name; }
  const GameInfo& info() const { return greeting_.info; }
  /// Whether it has yet to set up a case.
  bool is_fresh() const { return is_fresh_; }
  /// Whether it holds memory of earlier cases, which would count in the next one's peak.
  bool has_leftovers();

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
  std::string ask(const std::string& request);
  std::string await_reply();
  /// Takes the next reply out of `pending_`, moving what stands before it to the log.
  std::optional<std::string> take_reply();
  void suspend_if_allowed();

  const Build& build_;
  Settings settings_;
  bool suspends_;
  GameProcess process_;
  LogTail log_;
  /// Standard output not yet sorted into replies and log; no line ends before `scanned_`.
  std::string pending_;
  std::size_t scanned_ = 0;
  std::string activity_ = "starting";

  protocol::Greeting greeting_;
  bool is_fresh_ = true;
  std::optional<double> fresh_rss_kb_;
  Round round_;
  /// Replies, with their frame counts. Between two turns our caches are cold, and reading each as
  /// it came would cost several times as much.
  std::vector<std::pair<std::string, std::size_t>> unread_steps_;
  std::size_t unread_bytes_ = 0;
  double cpu_wait_at_start_ms_ = 0;
};

}  // namespace perfd
