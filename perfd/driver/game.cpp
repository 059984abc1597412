#include "perfd/driver/game.hpp"

#include <algorithm>

#include "perfd/formats/file.hpp"
#include "perfd/formats/frames.hpp"
#include "perfd/formats/protocol.hpp"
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

Command launch(const Build& build, const Settings& settings, const std::optional<TcpLink>& link,
               std::stop_token stop) {
  if (build.config.run.empty())
    throw Error{"perf.toml lacks \"run\", the command that starts the game"};
  Command command{Command::shell(build.config.run), build.directory, settings.env, std::move(stop)};
  command.environment["PERFD_BENCH"] = "1";
  if (link) command.environment["PERFD_CONNECT"] = link->address();
  return command;
}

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
  } catch (const Error& error) {
    log_.append(pending_);
    throw Error{"{}, while {}: {}{}", build_.name, activity_, error.what(), log_.excerpt()};
  }
}

Game::Game(const Build& build, Settings settings, Idle idle, std::stop_token stop)
    : build_{build},
      settings_{std::move(settings)},
      suspends_{idle == Idle::suspended},
      link_{build.config.transport == Transport::tcp ? std::make_optional<TcpLink>()
                                                     : std::nullopt},
      process_{launch(build, settings_, link_, std::move(stop))},
      tree_{process_.supervisor()} {
  if (link_) process_.close_input();
  activity_ = fmt::format("starting `{}`", build.config.run);
  explaining_errors([&] { greeting_ = protocol::read_greeting(await_reply()); });
  suspend_if_allowed();
}

std::optional<double> Game::start_case(const Case& subject) {
  std::optional<double> quickest_ms;
  explaining_errors([&] {
    activity_ = "setting up " + to_string(subject);
    round_ = {};
    tree_.reset_peak_memory();
    const std::string request = protocol::setup_request(subject, settings_);
    const Clock::time_point asked = Clock::now();
    const std::string reply = ask(request);
    round_.setup_ms = Seconds{Clock::now() - asked}.count() * 1000;
    round_.framebuffer = protocol::read_setup_reply(reply);

    activity_ = "playing " + to_string(subject);
    step(settings_.warmup_frames);
    read_steps();
    if (!round_.channels.empty()) quickest_ms = std::ranges::min(round_.channels.at("frame_ms"));
    round_.channels.clear();
    round_.scopes.clear();
  });
  cpu_wait_at_start_ms_ = tree_.cpu_wait_ms();
  tree_.expect_changes();
  suspend_if_allowed();
  return quickest_ms;
}

void Game::record(std::size_t frames) {
  explaining_errors([&] { step(frames); });
  suspend_if_allowed();
}

void Game::take_turn(std::size_t frames, int cpu) {
  // Before the request, so that the game never works, or starts a thread, while it is pinned.
  tree_.resume_on(cpu);
  record(frames);
}

Round Game::finish_case(std::string* picture) {
  round_.cpu_wait_ms = std::max(tree_.cpu_wait_ms() - cpu_wait_at_start_ms_, 0.0);
  round_.peak_rss_kb = tree_.peak_rss_kb();
  explaining_errors([&] {
    read_steps();
    std::optional<TemporaryFile> file;
    if (picture != nullptr) file.emplace();
    const protocol::Capture capture =
        protocol::read_capture_reply(ask(protocol::capture_request(file ? file->path() : "")));
    round_.state_hash = capture.state_hash;
    if (!file || !capture.has_image) return;
    // A game behind ssh writes it on another machine.
    const std::string bytes = read_file(file->path(), max_picture_bytes);
    if (!bytes.empty()) *picture = Picture::decode(bytes).to_png();
  });
  suspend_if_allowed();
  return std::move(round_);
}

void Game::quit() {
  explaining_errors([&] {
    activity_ = "quitting";
    send(protocol::quit_request());
    link_ ? link_->close_input() : process_.close_input();
    tree_.resume();
    const Clock::time_point deadline = deadline_in(build_.config.timeout);
    for (;;) {
      const auto [kind, bytes] = process_.next_event(deadline);
      if (kind == Process::Event::exited) break;
      if (kind == Process::Event::timed_out) {
        throw Error{"the game did not exit within {:g} s", build_.config.timeout.count()};
      }
      log_.append(bytes);
    }
    if (!process_.succeeded()) throw Error{"the game {}", process_.describe_exit()};
  });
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

bool Game::send(const std::string& request) {
  return link_ ? link_->write(request + '\n') : process_.write(request + '\n');
}

std::string Game::ask(const std::string& request) {
  if (const auto extra = take_reply()) {
    throw Error{"the game replied twice to one request: {}", abridged(*extra, 200)};
  }
  if (!send(request))
    throw Error{"the game does not read its {}", link_ ? "connection" : "standard input"};
  tree_.resume();
  return await_reply();
}

std::string Game::await_reply() {
  const Clock::time_point deadline = deadline_in(build_.config.timeout);
  for (std::size_t received = 0;;) {
    auto [kind, bytes] = process_.next_event(deadline, link_ ? link_->descriptor() : -1);
    const char* awaited = link_ && !link_->has_connected() ? "connect to PERFD_CONNECT" : "reply";
    if (kind == Process::Event::exited) {
      throw Error{"the game {} before it replied", process_.describe_exit()};
    }
    if (kind == Process::Event::timed_out) {
      throw Error{"timed out: the game did not {} within {:g} s (timeout_s in perf.toml)", awaited,
                  build_.config.timeout.count()};
    }
    std::string from_link;
    if (kind == Process::Event::also_ready) bytes = from_link = link_->receive();
    received += bytes.size();
    if (received > max_output_mib_per_reply << 20U) {
      throw Error{"the game floods its log: over {} MiB of output without a reply",
                  max_output_mib_per_reply};
    }
    if (kind != (link_ ? Process::Event::also_ready : Process::Event::output)) {
      log_.append(bytes);
      continue;
    }
    pending_ += bytes;
    if (auto reply = take_reply()) return std::move(*reply);
  }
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
  if (suspends_) tree_.suspend();
}

}  // namespace perfd
