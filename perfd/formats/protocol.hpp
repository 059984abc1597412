// The driver's side of protocol 1, as text in and values out. A reply is given without its marker.
// Each reader throws an Error if the reply is `{"error":...}` or breaks the protocol.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "perfd/model/input.hpp"
#include "perfd/model/run.hpp"
#include "perfd/model/stacks.hpp"

namespace perfd::protocol {

constexpr std::string_view reply_marker = "@perfd ";

std::string setup_request(const Case& subject, const Settings& settings);
std::string step_request(std::size_t frames);
/// An empty path asks for no image.
std::string capture_request(const std::string& path);
std::string profile_request(Resource resource);
std::string quit_request();

/// Something that a game did which need not go the same way twice.
struct Touch {
  /// The last frame in which it did.
  int frame = 0;
  /// Such as `read /proc/uptime`.
  std::string what;
};

struct Capture {
  std::string state_hash;
  bool has_image = false;
  /// The latest first.
  std::vector<Touch> touched;
  /// Of the picture. Only the wrapper gives it.
  std::optional<Size> size;
};

/// One frame of a wrapped game that a person plays.
struct HandPlayed {
  double frame_ms = 0;
  /// What the game got at its start.
  std::vector<InputEvent> input;
  /// Whether the person has closed the window.
  bool is_closed = false;
};

struct Greeting {
  std::string name;
  GameInfo info;
  /// What it answers `profile` requests about.
  std::set<Resource> profiles;
  /// The scenes to start a suite with. Empty means all.
  std::vector<std::string> suggested_scenes;
  /// Whether it cannot go back to frame 0, so that each case needs a new process.
  bool takes_one_setup = false;
  /// From the wrapper: it has only now learnt which process draws, and has to start again.
  bool wants_restart = false;
};

/// One of an adapter's own stacks.
struct ScriptStack {
  /// Outermost first.
  std::vector<StackFrame> frames;
  double amount = 0;
  std::string phase;
};

Greeting read_greeting(std::string_view reply);
Size read_setup_reply(std::string_view reply);
/// Fills in only the channels and scopes.
Round read_step_reply(std::string_view reply, std::size_t frames);
HandPlayed read_hand_played(std::string_view step_reply);
/// The wrapper's last words, in place of any reply: the frame in which the game began to exit.
std::optional<int> read_farewell(std::string_view reply);
Capture read_capture_reply(std::string_view reply);
std::vector<ScriptStack> read_profile_reply(std::string_view reply, Resource resource);

}  // namespace perfd::protocol
