// The game's side of protocol 1.
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <optional>
#include <stdexcept>
#include <string_view>

#include <nlohmann/json.hpp>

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

const Scene& find_scene(const Game& game, const std::string& name) {
  for (const Scene& scene : game.scenes) {
    if (scene.name == name) return scene;
  }
  throw std::runtime_error{"no scene \"" + name + "\""};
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

class Responder {
 public:
  explicit Responder(const Game& game) : game_{game} {}

  /// The reply, or nothing when it is time to quit.
  std::optional<json> answer(const json& request) {
    const std::string operation = request.at("op");
    if (operation == "setup") return setup(request);
    if (operation == "step") return step(request);
    if (operation == "capture") return capture(request);
    if (operation == "quit") return std::nullopt;
    throw std::runtime_error{"unknown op \"" + operation + "\""};
  }

 private:
  json setup(const json& request) {
    recorder_.emplace(game_, find_scene(game_, request.at("scene")), read_setup(request));
    return {{"width", recorder_->framebuffer().width}, {"height", recorder_->framebuffer().height}};
  }

  json step(const json& request) {
    const auto frames = request.at("frames").get<std::int64_t>();
    if (frames < 1 || frames > max_frames_per_step) {
      throw std::runtime_error{"frames must be from 1 to " + std::to_string(max_frames_per_step)};
    }
    const detail::Recording recording = recorder().play(static_cast<std::size_t>(frames));
    json reply;
    reply["channels"] = recording.channels;
    reply["scopes"] = recording.scopes;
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

void send(std::ostream& replies, const json& reply) {
  // One write, so that another thread's logging cannot land inside the reply.
  const std::string text = reply.dump(-1, ' ', false, json::error_handler_t::replace);
  replies << "@perfd " + text + '\n' << std::flush;
}

}  // namespace

bool driver_attached() {
  const char* flag = std::getenv("PERFD_BENCH");
  return flag != nullptr && std::string_view{flag} == "1";
}

int serve(const Game& game) {
  return serve(game, std::cin, std::cout);
}

int serve(const Game& game, std::istream& requests, std::ostream& replies) {
  Responder responder{game};
  send(replies, greeting(game));
  for (std::string line; std::getline(requests, line);) {
    try {
      const std::optional<json> reply = responder.answer(json::parse(line));
      if (!reply) break;
      send(replies, *reply);
    } catch (const std::exception& error) {
      send(replies, {{"error", error.what()}});
    }
  }
  return EXIT_SUCCESS;
}

}  // namespace perfd::bench
