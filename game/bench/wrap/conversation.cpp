#include "game/bench/wrap/conversation.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "game/bench/wrap/outside/touches.hpp"
#include "game/bench/wrap/program.hpp"
#include "game/bench/wrap/x11/hand.hpp"

namespace perfd::wrap {
namespace {

using Json = nlohmann::json;

struct Channel {
  const char* name;
  double (*read)(const FrameFigures&);
  bool needs_gpu = false;
};

constexpr double in_ms(Time time) {
  return static_cast<double>(time.count()) / 1e6;
}

constexpr std::array<Channel, 9> channels{{
    {"frame_ms", [](auto& frame) { return in_ms(frame.update + frame.draw + frame.present); }},
    {"update_ms", [](auto& frame) { return in_ms(frame.update); }, true},
    {"draw_ms", [](auto& frame) { return in_ms(frame.draw); }, true},
    {"present_ms", [](auto& frame) { return in_ms(frame.present); }, true},
    {"draw_calls", [](auto& frame) -> double { return frame.draw_calls; }, true},
    {"texture_kb", [](auto& frame) { return frame.texture_bytes / 1024.0; }, true},
    {"allocations", [](auto& frame) -> double { return frame.allocations; }},
    {"allocated_kb", [](auto& frame) { return frame.allocated_bytes / 1024.0; }},
    {"slept_ms", [](auto& frame) { return in_ms(frame.slept); }},
}};

std::string hash_of(const Pixels& pixels) {
  std::uint64_t hash = pixels.size.width;
  for (const std::uint32_t colour : pixels.colours)
    hash = std::rotl((hash ^ colour) * 0x9e37'79b9'7f4a'7c15, 29);
  return fmt::format("{:016x}", hash);
}

bool write_ppm(const std::string& path, const Pixels& pixels) {
  std::string bytes = fmt::format("P6\n{} {}\n255\n", pixels.size.width, pixels.size.height);
  for (const std::uint32_t colour : pixels.colours) {
    for (const unsigned shift : {16, 8, 0}) bytes.push_back(static_cast<char>(colour >> shift));
  }
  std::FILE* const file = std::fopen(path.c_str(), "wbe");
  if (file == nullptr) return false;
  const bool is_whole = std::fwrite(bytes.data(), bytes.size(), 1, file) == 1;
  return std::fclose(file) == 0 && is_whole;
}

Json capture(Screen& screen, const std::string& path) {
  Json reply{{"touched", Json::array()}};
  for (const auto& [frame, what] : latest_touches())
    reply["touched"].push_back({{"frame", frame}, {"what", what}});
  const Pixels pixels = screen.read_pixels();
  if (pixels.colours.empty()) return reply;
  reply["state_hash"] = hash_of(pixels);
  reply["width"] = pixels.size.width;
  reply["height"] = pixels.size.height;
  reply["image"] = !path.empty() && write_ppm(path, pixels);
  return reply;
}

/// What a person has done, as the further fields of a step's reply.
std::string hand_fields() {
  Json events = Json::array();
  for (const auto& [frame, kind, code, x, y] : take_played_input()) {
    events.push_back({{"frame", frame},
                      {"kind", spellings_of(kind)[static_cast<std::size_t>(kind)]},
                      {"code", code},
                      {"x", x},
                      {"y", y}});
  }
  return fmt::format(R"(,"input":{},"closed":{})", events.dump(), is_window_closed());
}

}  // namespace

bool Conversation::greet(Screen& screen) {
  socket_ = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  sockaddr_un driver{AF_UNIX};
  // An abstract name follows a zero.
  const std::size_t letters =
      std::string_view{launch().driver}.copy(&driver.sun_path[1], sizeof driver.sun_path - 1);
  const socklen_t length = offsetof(sockaddr_un, sun_path) + 1 + letters;
  if (connect(socket_, reinterpret_cast<const sockaddr*>(&driver), length) != 0) return false;
  requests_ = fdopen(socket_, "r");
  send({{"protocol", 1},
        {"game", program_name().substr(0, 60)},
        {"renderer", screen.renderer().substr(0, 160)},
        {"scenes", {{{"name", "main"}}}},
        {"restart", !is_wrapped()}});
  return true;
}

void Conversation::add_frame(const FrameFigures& frame, const Screen& screen) {
  frames_.push_back(frame);
  if (frames_.size() < frames_wanted_) return;
  // A game that starts in software and goes on to OpenGL, or the reverse, must keep its channels.
  static const bool has_gpu = screen.has_gpu();
  // As text, because building it as JSON would show in the frame's CPU time.
  std::string reply = R"({"channels":{)";
  for (const auto& [name, read, needs_gpu] : channels) {
    if (needs_gpu && !has_gpu) continue;
    fmt::format_to(std::back_inserter(reply), R"("{}":[)", name);
    for (const FrameFigures& each : frames_)
      fmt::format_to(std::back_inserter(reply), "{},", read(each));
    reply.back() = ']';
    reply += ',';
  }
  reply.back() = '}';
  send_line(reply + (launch().is_played_by_hand ? hand_fields() : "") + '}');
  frames_.clear();
  frames_wanted_ = 0;
}

void Conversation::await_step(Screen& screen) {
  static constinit char* line = nullptr;
  static constinit std::size_t capacity = 0;
  while (frames_wanted_ == 0) {
    if (getline(&line, &capacity, requests_) < 0) {
      // A signal of the game's own may have broken the wait.
      if (std::feof(requests_) != 0 || errno != EINTR) _exit(0);
      std::clearerr(requests_);
      continue;
    }
    const Json request = Json::parse(line);
    const std::string op = request["op"];
    if (op == "step") {
      frames_wanted_ = request["frames"];
    } else if (op == "setup") {
      const auto [width, height] = screen.size();
      send({{"width", std::max(width, 1)}, {"height", std::max(height, 1)}});
    } else if (op == "capture") {
      send(capture(screen, request.value("path", "")));
    } else {
      // In the middle of a frame, the game's own way out is not safe to take.
      _exit(0);
    }
  }
}

void Conversation::say_farewell(int frame) {
  send({{"ended", frame}});
}

void Conversation::fail(const std::string& why) {
  send({{"error", why}});
  _exit(1);
}

void Conversation::send(const Json& reply) {
  send_line(reply.dump(-1, ' ', false, Json::error_handler_t::replace));
}

void Conversation::send_line(const std::string& reply) {
  const std::string line = "@perfd " + reply + '\n';
  for (std::string_view left = line; !left.empty();) {
    const ssize_t sent = ::send(socket_, left.data(), left.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return;
    left.remove_prefix(std::max<ssize_t>(sent, 0));
  }
}

}  // namespace perfd::wrap
