#include "perfd/formats/protocol.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "perfd/formats/frames.hpp"
#include "perfd/formats/schema.hpp"
#include "perfd/support/error.hpp"
#include "perfd/support/text.hpp"
#include "schemas/schemas.hpp"

namespace perfd::protocol {
namespace {

/// What the schema asks of a step's reply, without the validator, which would cost a fast game more
/// than the rest of its turn. The validator is still what explains a bad reply.
bool is_sound_step_reply(const Json& reply) {
  const auto is_sound = [&](const char* key, std::size_t most) {
    const auto is_series = [](const Json& series) {
      return series.is_array() && std::ranges::all_of(series, &Json::is_number);
    };
    const Json& named = reply[key];
    return named.is_object() && named.size() <= most && std::ranges::all_of(named, is_series);
  };
  return reply.contains("channels") && is_sound("channels", 256) &&
         reply["channels"].contains("frame_ms") &&
         (!reply.contains("scopes") || is_sound("scopes", max_scopes));
}

const char* profile_name(Resource resource) {
  return resource == Resource::time ? "time" : "allocations";
}

ScriptStack read_stack(const Json& json, Resource resource) {
  constexpr std::array amount_keys{"ms", "allocations", "kb"};
  ScriptStack stack{.amount = json.value(amount_keys.at(static_cast<std::size_t>(resource)), 0.0),
                    .phase = json.value("phase", "")};
  for (const Json& frame : json.at("frames")) {
    const std::string file = frame.value("file", "");
    stack.frames.push_back({{frame.at("name"), file},
                            file.empty() ? CodeKind::library : CodeKind::game,
                            frame.value("line", 0),
                            frame.value("first_line", 0),
                            frame.value("last_line", frame.value("line", 0))});
  }
  return stack;
}

std::vector<Touch> read_touches(const Json& capture) {
  constexpr std::size_t most = 16;
  std::vector<Touch> touches;
  for (const Json& one : capture.value("touched", Json::array())) {
    const bool is_touch = one.is_object() && one.value("frame", Json{}).is_number_integer() &&
                          one.value("what", Json{}).is_string();
    if (is_touch && touches.size() < most)
      touches.push_back({one["frame"], abridged(one["what"].get<std::string>(), 300)});
  }
  return touches;
}

template <typename Read>
auto read_reply(std::string_view text, const Schema& schema, Read read,
                bool (*is_sound)(const Json&) = nullptr) {
  Json reply;
  try {
    reply = parse_json(text);
    if (!reply.contains("error")) {
      if (is_sound == nullptr || !is_sound(reply)) schema.require(reply);
      return read(reply);
    }
  } catch (const Error& error) {
    throw Error{"the game's reply breaks the protocol: {}\nthe reply: {}", error.what(),
                abridged(text, 200)};
  }
  const Json& why = reply["error"];
  throw Error{"the game reports an error: {}", abridged(unquoted(why), 2000)};
}

}  // namespace

std::string setup_request(const Case& subject, const Settings& settings) {
  Json request{{"op", "setup"},
               {"scene", subject.scene},
               {"width", subject.size.width},
               {"height", subject.size.height},
               {"seed", settings.seed}};
  if (subject.entities) request["entities"] = *subject.entities;
  if (Json params = parse_json(settings.params); !params.empty()) {
    request["params"] = std::move(params);
  }
  return to_text(request);
}

std::string step_request(std::size_t frames) {
  return fmt::format(R"({{"op":"step","frames":{}}})", frames);
}

std::string capture_request(const std::string& path) {
  Json request{{"op", "capture"}};
  if (!path.empty()) request["path"] = path;
  return to_text(request);
}

std::string profile_request(Resource resource) {
  return to_text({{"op", "profile"}, {"of", profile_name(resource)}});
}

std::string quit_request() {
  return R"({"op":"quit"})";
}

Greeting read_greeting(std::string_view reply) {
  static const Schema schema{schemas::protocol, "greeting"};
  return read_reply(reply, schema, [](const Json& json) {
    Greeting greeting{json.value("game", ""), read_game_info(json)};
    const Json offered = json.value("profiles", Json::array());
    for (const Resource each : {Resource::time, Resource::allocations, Resource::allocated_kb}) {
      if (std::count(offered.begin(), offered.end(), profile_name(each)) > 0)
        greeting.profiles.insert(each);
    }
    for (const Json& scene : json.at("scenes")) {
      if (scene.value("suggested", Json{}) == true)
        greeting.suggested_scenes.push_back(scene["name"]);
    }
    greeting.takes_one_setup = json.value("one_setup", Json{}) == true;
    greeting.wants_restart = json.value("restart", Json{}) == true;
    return greeting;
  });
}

Size read_setup_reply(std::string_view reply) {
  static const Schema schema{schemas::protocol, "setup_reply"};
  return read_reply(reply, schema, [](const Json& json) {
    return Size{json["width"].get<int>(), json["height"].get<int>()};
  });
}

Round read_step_reply(std::string_view reply, std::size_t frames) {
  static const Schema schema{schemas::protocol, "step_reply"};
  return read_reply(
      reply, schema, [&](const Json& json) { return read_frames(json, frames); },
      is_sound_step_reply);
}

HandPlayed read_hand_played(std::string_view step_reply) {
  HandPlayed played{read_step_reply(step_reply, 1).channels.at("frame_ms").front()};
  const Json json = parse_json(step_reply);
  for (const Json& event : json.value("input", Json::array())) {
    played.input.push_back({event.at("frame"), read_spelling(event, "kind", InputKind::move),
                            event.at("code"), event.at("x"), event.at("y")});
  }
  played.is_closed = json.value("closed", false);
  return played;
}

std::optional<int> read_farewell(std::string_view reply) {
  if (!reply.starts_with(R"({"ended":)")) return std::nullopt;
  return parse_json(reply).at("ended");
}

Capture read_capture_reply(std::string_view reply) {
  static const Schema schema{schemas::protocol, "capture_reply"};
  return read_reply(reply, schema, [](const Json& json) {
    Capture capture{json.value("state_hash", ""), json.value("image", false), read_touches(json)};
    const Json width = json.value("width", Json{}), height = json.value("height", Json{});
    if (width.is_number_integer() && height.is_number_integer()) capture.size = {width, height};
    return capture;
  });
}

std::vector<ScriptStack> read_profile_reply(std::string_view reply, Resource resource) {
  static const Schema schema{schemas::protocol, "profile_reply"};
  return read_reply(reply, schema, [&](const Json& json) {
    std::vector<ScriptStack> stacks;
    for (const Json& entry : json.value("stacks", Json::array())) {
      ScriptStack stack = read_stack(entry, resource);
      if (stack.amount > 0) stacks.push_back(std::move(stack));
    }
    return stacks;
  });
}

}  // namespace perfd::protocol
