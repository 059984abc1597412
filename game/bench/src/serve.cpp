// The game's side of protocol 1.
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <utility>

#include <nlohmann/json.hpp>

#include "connection.hpp"
#include "perfd/bench.hpp"
#include "recorder.hpp"

namespace perfd::bench {
namespace {

using nlohmann::json;

constexpr int max_frames_per_step = 1'000'000;

json greeting(const Game& game) {
  json scenes = json::array();
  for (const Scene& scene : game.scenes) {
    scenes.push_back({{"name", scene.name}, {"ladder", scene.ladder}});
  }
  return {{"protocol", 1},       {"game", game.name},         {"renderer", game.renderer},
          {"debug", game.debug}, {"gpu_sync", game.gpu_sync}, {"scenes", scenes}};
}

Setup read_setup(const json& request) {
  Setup setup;
  setup.entities = request.value("entities", 0);
  setup.size = {request.at("width").get<int>(), request.at("height").get<int>()};
  setup.seed = request.value("seed", setup.seed);
  const json params = request.value("params", json::object());
  for (const auto& [name, value] : params.items()) {
    setup.params[name] = value.is_string() ? value.get<std::string>() : value.dump();
  }
  return setup;
}

void write_ppm(const Image& image, const std::string& path) {
  std::ofstream file{path, std::ios::binary};
  file << "P6\n" + std::to_string(image.size.width) + ' ' + std::to_string(image.size.height) +
              "\n255\n";
  file.write(reinterpret_cast<const char*>(image.rgb.data()),
             static_cast<std::streamsize>(image.rgb.size()));
  if (!file.flush()) throw std::runtime_error{"cannot write " + path};
}

std::string to_line(const json& value) {
  return value.dump(-1, ' ', false, json::error_handler_t::replace);
}

/// Straight to text: a tree of JSON values would cost a fast game more than the rest of its turn.
void append_columns(std::string& text, const detail::Columns& columns) {
  text += '{';
  for (const auto& [name, values] : columns) {
    text += (text.back() == '{' ? "" : ",") + to_line(name) + ':';
    char separator = '[';
    for (const double value : values) {
      if (!std::isfinite(value))
        throw std::runtime_error{"\"" + name + "\" is not a finite number"};
      std::array<char, 32> digits{};
      text += std::exchange(separator, ',');
      text.append(digits.data(), std::to_chars(digits.data(), &digits.back(), value).ptr);
    }
    text += ']';
  }
  text += '}';
}

class Responder {
 public:
  explicit Responder(const Game& game) : game_{game} {}

  /// The reply, or nothing when it is time to quit.
  std::optional<std::string> answer(const json& request) {
    const std::string operation = request.at("op");
    if (operation == "setup") return to_line(setup(request));
    if (operation == "step") return step(request);
    if (operation == "capture") return to_line(capture(request));
    if (operation == "quit") return std::nullopt;
    throw std::runtime_error{"unknown op \"" + operation + "\""};
  }

 private:
  json setup(const json& request) {
    recorder_.emplace(game_, detail::find_scene(game_, request.at("scene")), read_setup(request));
    return {{"width", recorder_->framebuffer().width}, {"height", recorder_->framebuffer().height}};
  }

  std::string step(const json& request) {
    const auto frames = request.at("frames").get<std::int64_t>();
    if (frames < 1 || frames > max_frames_per_step) {
      throw std::runtime_error{"frames must be from 1 to " + std::to_string(max_frames_per_step)};
    }
    const detail::Recording recording = recorder().play(static_cast<std::size_t>(frames));
    std::string reply = R"({"channels":)";
    append_columns(reply, recording.channels);
    reply += R"(,"scopes":)";
    append_columns(reply, recording.scopes);
    reply += '}';
    return reply;
  }

  json capture(const json& request) {
    const Scene& scene = recorder().scene();
    json reply = json::object();
    if (scene.state_hash) reply["state_hash"] = recorder().state_hash();
    if (scene.pixels && request.contains("path")) {
      write_ppm(scene.pixels(), request.at("path"));
      reply["image"] = true;
    }
    return reply;
  }

  detail::Recorder& recorder() {
    if (!recorder_) throw std::runtime_error{"no scene is set up"};
    return *recorder_;
  }

  const Game& game_;
  std::optional<detail::Recorder> recorder_;
};

void send(std::ostream& replies, const std::string& reply) {
  // One write, so that another thread's logging cannot land inside the reply.
  replies << "@perfd " + reply + '\n' << std::flush;
}

}  // namespace

bool driver_attached() {
  const char* flag = std::getenv("PERFD_BENCH");
  return flag != nullptr && std::string_view{flag} == "1";
}

int serve(const Game& game) {
  const char* address = std::getenv("PERFD_CONNECT");
  if (address == nullptr) return serve(game, std::cin, std::cout);
  const std::unique_ptr<std::streambuf> connection = detail::connect_to(address);
  if (!connection) {
    std::cerr << "cannot connect to the driver at " << address << '\n';
    return EXIT_FAILURE;
  }
  std::iostream both_ways{connection.get()};
  return serve(game, both_ways, both_ways);
}

int serve(const Game& game, std::istream& requests, std::ostream& replies) {
  Responder responder{game};
  send(replies, to_line(greeting(game)));
  for (std::string line; std::getline(requests, line);) {
    try {
      const std::optional<std::string> reply = responder.answer(json::parse(line));
      if (!reply) break;
      send(replies, *reply);
    } catch (const std::exception& error) {
      send(replies, to_line({{"error", error.what()}}));
    }
  }
  return EXIT_SUCCESS;
}

}  // namespace perfd::bench
