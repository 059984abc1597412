// The driver's side of protocol 1, as text in and values out. A reply is given without its marker.
// Each reader throws an Error if the reply is `{"error":...}` or breaks the protocol.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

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

struct Capture {
  std::string state_hash;
  bool has_image = false;
};

struct Greeting {
  std::string name;
  GameInfo info;
  /// What it answers `profile` requests about.
  std::set<Resource> profiles;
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
Capture read_capture_reply(std::string_view reply);
std::vector<ScriptStack> read_profile_reply(std::string_view reply, Resource resource);

}  // namespace perfd::protocol
