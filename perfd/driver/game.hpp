#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "perfd/driver/cpu_meter.hpp"
#include "perfd/driver/rivals.hpp"
#include "perfd/formats/protocol.hpp"
#include "perfd/support/error.hpp"
#include "perfd/support/log_tail.hpp"

namespace perfd {

/// The game did not answer in time.
struct TimedOut : Error {
  using Error::Error;
};

/// It exited when it should have replied.
struct GameEnded : Error {
  GameEnded(const Error& how, bool with_failure) : Error{how}, has_failed{with_failure} {}

  bool has_failed;
};

struct GameOptions {
  /// Those that it takes turns with. If given, it is suspended while it is not being asked
  /// anything.
  std::shared_ptr<Rivals> rivals;
  /// For each reply, if that is less than perf.toml allows.
  Seconds patience = Seconds::max();
  /// For a wrapped game: whether it is shown to a person, who plays it.
  bool is_played_by_hand = false;
};

/// One game process, driven through the protocol:
///
///   Game game{build, settings, testbed};
///   game.set_up(subject);
///   game.warm_up(settings.warmup_frames);
///   game.begin_recording();
///   game.record(settings.frames);
///   Round round = game.finish_case();
///   game.quit();
///
/// A wrapped game learns its case from its command, so each `set_up` starts it afresh. So does a
/// second `set_up` of a game that takes only one.
/// Whatever the game does wrong is an Error that says when, with the end of its log.
class Game {
 public:
  /// Waits for the greeting. For a wrapped game, perf.toml stands in for that.
  Game(const Build& build, Settings settings, const Testbed& testbed, GameOptions options = {});

  const std::string& name() const { return greeting_.name; }
  const GameInfo& info() const { return greeting_.info; }
  const std::vector<std::string>& suggested_scenes() const { return greeting_.suggested_scenes; }
  /// Whether it has yet to set up a case.
  bool is_fresh() const { return is_fresh_; }
  /// Whether it holds memory of earlier cases, which would count in the next one's peak.
  bool has_leftovers();
  bool uses_gpu() const { return process_.probes->uses_gpu(); }
  double peak_rss_kb() const { return process_.probes->peak_rss_kb().value_or(0); }
  /// Whether a wrapped game has turned out to speak the protocol itself.
  bool has_greeted_unasked() const { return has_greeted_unasked_; }

  /// Plays a wrapped scene's `skip_frames` too.
  void set_up(const Case& subject);
  void warm_up(std::size_t frames);
  /// Returns the time of the quickest frame of the warm-up, if it had any.
  std::optional<double> begin_recording();
  /// Asks for them one by one, so that each has its own CPU time.
  void record(std::size_t frames);
  /// Records one frame in lockstep. Give both sides the same `cpu` for the same frame.
  FrameClocks take_turn(int cpu);
  /// Of the frames recorded so far.
  std::span<const FrameClocks> clocks() const { return meter_->frames(); }
  /// Given a `picture`, also fills it with the last frame as a PNG, if the game offers one.
  Round finish_case(std::string* picture = nullptr);
  /// Describes the last frame, at any time after `set_up`. `picture` is as for `finish_case`.
  protocol::Capture capture(std::string* picture = nullptr);
  /// One frame of a game that `is_played_by_hand`.
  protocol::HandPlayed play_by_hand();
  void quit();

  // For trying an adapter.
  /// Sends a request as it stands, and returns the reply unread.
  std::string exchange(const std::string& request);
  /// Ends the game's input, in place of asking it to quit.
  void hang_up();

  // After the warm-up, frames may be profiled in place of being recorded.
  bool gives_stacks_for(Resource resource) const { return greeting_.profiles.contains(resource); }
  /// Plays a frame, under the adapter's own profiler.
  std::vector<protocol::ScriptStack> ask_for_stacks(Resource resource);
  /// From here on it is the sampler that holds the game still. Destroy it before the game.
  std::unique_ptr<Sampler> attach(Profiler& profiler, Resource resource);
  /// Plays a frame.
  std::pair<Round, std::vector<TimedSample>> sample_frame(Sampler& sampler);

 private:
  template <typename Work>
  auto explaining_errors(Work work);

  void start();
  void adopt(GameProcess process);
  void await_exit(Seconds patience);
  void start_wrapped(const Case& subject);
  void skip_frames(const Case& subject);
  std::string await_greeting();
  void record_frame(std::optional<int> cpu);
  void step(std::size_t frames);
  /// Adds the frames of `unread_steps_` to the round.
  void read_steps();
  std::string ask(const std::string& request);
  void send(const std::string& request);
  std::string await_reply();
  /// Nothing if the deadline comes first.
  std::optional<std::string> await_reply(Clock::time_point deadline);
  Transport::Event next_event(Clock::time_point deadline);
  TimedOut silence() const;
  /// After a wrapped game has said that it is exiting.
  GameEnded ending_in(int frame);
  /// Takes the next reply out of `pending_`, moving what stands before it to the log.
  std::optional<std::string> take_reply();
  void suspend_if_allowed();

  const Build& build_;
  Settings settings_;
  Testbed testbed_;
  std::shared_ptr<Rivals> rivals_;
  bool is_played_by_hand_;
  Seconds timeout_;
  GameProcess process_;
  LogTail log_;
  /// Standard output not yet sorted into replies and log; no line ends before `scanned_`.
  std::string pending_;
  std::size_t scanned_ = 0;
  std::string activity_ = "starting";

  protocol::Greeting greeting_;
  bool is_fresh_ = true, has_greeted_unasked_ = false;
  std::optional<double> fresh_rss_kb_;
  double launch_ms_ = 0;
  Round round_;
  std::optional<CpuMeter> meter_;
  bool has_taken_turns_ = false;
  /// Replies, with their frame counts. Between two turns our caches are cold, and reading each as
  /// it came would cost several times as much.
  std::vector<std::pair<std::string, std::size_t>> unread_steps_;
  std::size_t unread_bytes_ = 0;
};

}  // namespace perfd
