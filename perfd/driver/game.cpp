#include "perfd/driver/game.hpp"

#include <algorithm>

#include "perfd/driver/wrapping.hpp"
#include "perfd/formats/file.hpp"
#include "perfd/formats/frames.hpp"
#include "perfd/formats/temporary_file.hpp"
#include "perfd/model/picture.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

/// Keeps each reply small, and each wait well inside the time limit.
constexpr std::size_t max_frames_per_step = 50;
constexpr std::size_t max_unread_bytes = std::size_t{64} << 10U;
constexpr std::size_t max_picture_bytes = std::size_t{256} << 20U;
constexpr std::size_t max_output_mib_per_reply = 64;

using Event = Transport::Event;

void append(Round& round, const Round& more) {
  if (!round.channels.empty()) require_same_channels(round, more);
  const std::size_t before = round.channels.empty() ? 0 : round.frame_count();
  for (const auto& [name, frames] : more.channels) {
    std::ranges::copy(frames, std::back_inserter(round.channels[name]));
  }
  // A scope that a reply omits took no time in those frames.
  for (const auto& [name, frames] : more.scopes) {
    round.scopes[name].resize(before);
    std::ranges::copy(frames, std::back_inserter(round.scopes[name]));
  }
  for (auto& [name, frames] : round.scopes) frames.resize(round.frame_count());
  if (round.scopes.size() > max_scopes) throw Error{"the game has over {} scopes", max_scopes};
}

}  // namespace

template <typename Work>
auto Game::explaining_errors(Work work) {
  try {
    return work();
  } catch (const Cancelled&) {
    throw;
  } catch (Error& error) {
    log_.append(pending_);
    // Of any other fault, the error itself says more than the game's last words.
    const bool has_ended = dynamic_cast<const GameEnded*>(&error) != nullptr;
    const std::string what = error.what() + (has_ended ? log_.reason() : "");
    // In place, so that it keeps its kind.
    error = Error{"{}, while {}: {}{}{}",   build_.name, activity_, what, log_.excerpt(),
                  advice_on_failure(build_)};
    throw;
  }
}

Game::Game(const Build& build, Settings settings, const Testbed& testbed, GameOptions options)
    : build_{build},
      settings_{std::move(settings)},
      testbed_{testbed},
      rivals_{std::move(options.rivals)},
      is_played_by_hand_{options.is_played_by_hand},
      timeout_{std::min(build.config.timeout, options.patience)} {
  if (build.config.run.empty())
    throw Error{"perf.toml lacks \"run\", the command that starts the game"};
  for (const auto& [name, scene] : build.config.scenes)
    greeting_.info.scenes.push_back({name, scene.ladder});
  if (!build.config.wrap) start();
}

void Game::start() {
  const Clock::time_point started = Clock::now();
  adopt(testbed_.launcher.launch(build_, settings_, testbed_.monitor.stop));
  activity_ = fmt::format("starting `{}`", build_.config.run);
  explaining_errors([&] { greeting_ = protocol::read_greeting(await_greeting()); });
  launch_ms_ = milliseconds(Clock::now() - started);
  fresh_rss_kb_ = process_.probes->peak_rss_kb();
  suspend_if_allowed();
}

void Game::adopt(GameProcess process) {
  process_ = std::move(process);
  if (rivals_) rivals_->add(process_);
  log_ = {};
  pending_.clear();
  scanned_ = 0;
  unread_steps_.clear();
  is_fresh_ = true;
}

std::string Game::await_greeting() {
  constexpr Seconds usual_wait{3};
  const Clock::time_point deadline = deadline_in(timeout_);
  for (bool has_looked = false; Clock::now() < deadline;) {
    if (auto reply = await_reply(std::min(deadline, deadline_in(usual_wait)))) return *reply;
    if (has_looked || !process_.probes->may_draw()) continue;
    has_looked = true;
    if (!take_first_look(build_, settings_, testbed_).needs_wrapper()) continue;
    // It may have greeted while we looked at its twin.
    if (auto reply = await_reply(deadline_in(Seconds{0.01}))) return *reply;
    throw Error{
        "the game draws frames, but never greets, so it has no adapter; set wrap = true in "
        "perf.toml to measure it as it is, or list the adapter's files in `harness` if this "
        "commit is older than they are"};
  }
  throw silence();
}

void Game::start_wrapped(const Case& subject) {
  activity_ = fmt::format("starting `{}`", command_for(build_.config, subject.scene));
  // Once more for each program on the way to the game, such as a splash screen, that draws.
  constexpr int most_starts = 3;
  for (int starts = 1;; ++starts) {
    process_ = {};
    const Clock::time_point started = Clock::now();
    adopt(testbed_.launcher.launch_wrapped(build_, settings_, {subject, is_played_by_hand_},
                                           testbed_.monitor.stop));
    const protocol::Greeting greeting = protocol::read_greeting(await_reply());
    launch_ms_ = milliseconds(Clock::now() - started);
    greeting_.name = greeting.name;
    greeting_.info.renderer = greeting.info.renderer;
    if (!greeting.wants_restart) break;
    if (starts == most_starts)
      throw Error{"another program draws each time that it starts, so none can be wrapped"};
  }
}

void Game::skip_frames(const Case& subject) {
  if (!build_.config.wrap || is_played_by_hand_) return;
  step(build_.config.scenes.at(subject.scene).skip_frames);
  read_steps();
  round_.channels.clear();
}

bool Game::has_leftovers() {
  if (is_fresh_ || build_.config.wrap || greeting_.takes_one_setup) return false;
  // Even a game that frees everything keeps some, in its allocator and its buffers.
  constexpr double unavoidable = 1.05;
  process_.probes->reset_peak_memory();
  return process_.probes->peak_rss_kb() > unavoidable * fresh_rss_kb_.value_or(0);
}

void Game::set_up(const Case& subject) {
  if (greeting_.takes_one_setup && !is_fresh_) {
    quit();
    start();
  }
  explaining_errors([&] {
    if (build_.config.wrap) start_wrapped(subject);
    activity_ = "setting up " + to_string(subject);
    round_ = {};
    if (std::exchange(is_fresh_, false)) round_.launch_ms = launch_ms_;
    process_.probes->reset_peak_memory();
    const std::string request = protocol::setup_request(subject, settings_);
    const Clock::time_point asked = Clock::now();
    skip_frames(subject);
    const std::string reply = ask(request);
    round_.setup_ms = milliseconds(Clock::now() - asked);
    round_.framebuffer = protocol::read_setup_reply(reply);
  });
  activity_ = "playing " + to_string(subject);
  process_.control->expect_changes();
  suspend_if_allowed();
}

void Game::warm_up(std::size_t frames) {
  explaining_errors([&] { step(frames); });
  suspend_if_allowed();
}

std::optional<double> Game::begin_recording() {
  std::optional<double> quickest_ms;
  explaining_errors([&] {
    read_steps();
    if (!round_.channels.empty()) quickest_ms = std::ranges::min(round_.channels.at("frame_ms"));
    round_.channels.clear();
    round_.scopes.clear();
  });
  meter_.emplace(*process_.probes, rivals_ != nullptr);
  has_taken_turns_ = false;
  process_.control->expect_changes();
  suspend_if_allowed();
  return quickest_ms;
}

void Game::record(std::size_t frames) {
  while (frames-- > 0) record_frame(std::nullopt);
}

FrameClocks Game::take_turn(int cpu) {
  has_taken_turns_ = true;
  record_frame(cpu);
  return meter_->frames().back();
}

void Game::record_frame(std::optional<int> cpu) {
  meter_->begin_frame();
  // Before the request, so that the game never works, or starts a thread, while it is pinned.
  if (cpu) process_.control->resume_on(*cpu);
  explaining_errors([&] { step(1); });
  meter_->end_frame();
  suspend_if_allowed();
}

Round Game::finish_case(std::string* picture) {
  round_.peak_rss_kb = process_.probes->peak_rss_kb();
  explaining_errors([&] {
    read_steps();
    process_.control->expect_changes();
    meter_->finish(round_);
    // A build that plays alone is timed as a player would feel it.
    if (has_taken_turns_) remove_cpu_waits(round_, meter_->frames(), build_.config.channels);
  });
  const protocol::Capture last = capture(picture);
  round_.state_hash = last.state_hash;
  // A wrapped game's window is its own to change.
  if (build_.config.wrap && last.size) round_.framebuffer = *last.size;
  return std::move(round_);
}

protocol::Capture Game::capture(std::string* picture) {
  protocol::Capture capture;
  explaining_errors([&] {
    read_steps();
    std::optional<TemporaryFile> file;
    if (picture != nullptr) file.emplace();
    capture =
        protocol::read_capture_reply(ask(protocol::capture_request(file ? file->path() : "")));
    if (!file || !capture.has_image) return;
    // A game behind ssh writes it on another machine.
    const std::string bytes = read_file(file->path(), max_picture_bytes);
    if (!bytes.empty()) *picture = Picture::decode(bytes).to_png();
  });
  suspend_if_allowed();
  return capture;
}

protocol::HandPlayed Game::play_by_hand() {
  return explaining_errors(
      [&] { return protocol::read_hand_played(ask(protocol::step_request(1))); });
}

void Game::quit() {
  // The wrapper has no gentler way to end a game than that in which we let go of it.
  if (build_.config.wrap) return;
  activity_ = "quitting";
  process_.transport->write(protocol::quit_request() + '\n');
  await_exit(build_.config.timeout);
}

std::string Game::exchange(const std::string& request) {
  return explaining_errors([&] { return ask(request); });
}

void Game::hang_up() {
  activity_ = "ending its input";
  await_exit(timeout_);
}

void Game::await_exit(Seconds patience) {
  explaining_errors([&] {
    process_.transport->close_input();
    process_.control->resume();
    for (const Clock::time_point deadline = deadline_in(patience);;) {
      const auto [kind, text] = next_event(deadline);
      if (kind == Event::succeeded) return;
      if (kind == Event::failed) throw Error{"the game {}", text};
      if (kind == Event::timed_out)
        throw Error{"the game did not exit within {:g} s", patience.count()};
      log_.append(text);
    }
  });
}

std::vector<protocol::ScriptStack> Game::ask_for_stacks(Resource resource) {
  std::vector<protocol::ScriptStack> stacks;
  explaining_errors([&] {
    const std::string reply = ask(protocol::profile_request(resource));
    suspend_if_allowed();
    stacks = protocol::read_profile_reply(reply, resource);
  });
  return stacks;
}

std::unique_ptr<Sampler> Game::attach(Profiler& profiler, Resource resource) {
  rivals_.reset();
  process_.control->resume();
  return profiler.attach(*process_.probes, resource);
}

std::pair<Round, std::vector<TimedSample>> Game::sample_frame(Sampler& sampler) {
  std::string reply;
  explaining_errors([&] { send(protocol::step_request(1)); });
  std::vector<TimedSample> samples =
      sampler.sample([&] { reply = explaining_errors([&] { return await_reply(); }); });
  return {explaining_errors([&] { return protocol::read_step_reply(reply, 1); }),
          std::move(samples)};
}

void Game::step(std::size_t frames) {
  while (frames > 0) {
    const std::size_t count = std::min(frames, max_frames_per_step);
    std::string reply;
    try {
      reply = ask(protocol::step_request(count));
    } catch (const Error&) {
      // An earlier reply may say what went wrong, and so be the better error.
      read_steps();
      throw;
    }
    unread_bytes_ += reply.size();
    unread_steps_.emplace_back(std::move(reply), count);
    if (unread_bytes_ > max_unread_bytes) read_steps();
    frames -= count;
  }
}

void Game::read_steps() {
  unread_bytes_ = 0;
  for (const auto& [reply, frames] : std::exchange(unread_steps_, {})) {
    append(round_, protocol::read_step_reply(reply, frames));
  }
}

std::string Game::ask(const std::string& request) {
  send(request);
  return await_reply();
}

void Game::send(const std::string& request) {
  if (const auto extra = take_reply()) {
    throw Error{"the game replied twice to one request: {}", abridged(*extra, 200)};
  }
  if (!process_.transport->write(request + '\n')) {
    throw Error{"the game does not read its {}",
                build_.config.transport == TransportKind::tcp ? "connection" : "standard input"};
  }
  process_.control->resume();
}

std::string Game::await_reply() {
  std::optional<std::string> reply = await_reply(deadline_in(timeout_));
  if (!reply) throw silence();
  return std::move(*reply);
}

std::optional<std::string> Game::await_reply(Clock::time_point deadline) {
  for (std::size_t received = 0;;) {
    const Event event = next_event(deadline);
    if (event.is_exit())
      throw GameEnded{Error{"the game {} before it replied", event.text},
                      event.kind == Event::failed};
    if (event.kind == Event::timed_out) return std::nullopt;
    received += event.text.size();
    if (received > max_output_mib_per_reply << 20U) {
      throw Error{"the game floods its log: over {} MiB of output without a reply",
                  max_output_mib_per_reply};
    }
    if (event.kind == Event::log) {
      log_.append(event.text);
      has_greeted_unasked_ |= event.text.find(protocol::reply_marker) != std::string::npos;
      continue;
    }
    pending_ += event.text;
    std::optional<std::string> reply = take_reply();
    if (!reply) continue;
    if (const auto frame = build_.config.wrap ? protocol::read_farewell(*reply) : std::nullopt)
      throw ending_in(*frame);
    return reply;
  }
}

Event Game::next_event(Clock::time_point deadline) {
  return rivals_ ? rivals_->next_event(process_, deadline)
                 : process_.transport->next_event(deadline);
}

GameEnded Game::ending_in(int frame) {
  // It is on its way out, but its launcher script need not be.
  constexpr Seconds longest_exit{2};
  const Clock::time_point deadline = deadline_in(longest_exit);
  Event event = process_.transport->next_event(deadline);
  for (; !event.is_exit() && event.kind != Event::timed_out;
       event = process_.transport->next_event(deadline))
    log_.append(event.text);
  if (event.kind == Event::failed)
    return {Error{"the game {} in frame {}", event.text, frame}, true};
  return {Error{"the game ended by itself in frame {}; have it play on, or lower `skip_frames`, "
                "`warmup_frames` or `frames`",
                frame},
          false};
}

TimedOut Game::silence() const {
  if (build_.config.wrap) {
    return TimedOut{"timed out: the game showed too few frames in {:g} s (timeout_s in perf.toml)",
                    timeout_.count()};
  }
  const bool has_connected = process_.transport->has_connected();
  const char* hint = "";
  if (pending_.find(protocol::reply_marker) != std::string::npos) {
    hint = "; its last reply has no end, so end each with a newline, and flush it";
  } else if (has_connected) {
    hint = "; if it did write its reply, it must also flush it";
  }
  return TimedOut{"timed out: the game did not {} within {:g} s (timeout_s in perf.toml){}",
                  has_connected ? "reply" : "connect to PERFD_CONNECT", timeout_.count(), hint};
}

std::optional<std::string> Game::take_reply() {
  std::optional<std::string> reply;
  std::size_t start = 0;
  for (std::size_t end = 0; !reply && (end = pending_.find('\n', scanned_)) != std::string::npos;) {
    const std::string_view line = std::string_view{pending_}.substr(start, end - start);
    const std::size_t marker = line.find(protocol::reply_marker);
    if (marker != 0) {
      log_.append(line.substr(0, marker));
      log_.append("\n");
    }
    if (marker != std::string::npos) reply = line.substr(marker + protocol::reply_marker.size());
    start = scanned_ = end + 1;
  }
  pending_.erase(0, start);
  scanned_ = reply ? 0 : pending_.size();
  return reply;
}

void Game::suspend_if_allowed() {
  if (rivals_) process_.control->suspend();
}

}  // namespace perfd
