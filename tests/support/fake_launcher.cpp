#include "tests/support/fake_launcher.hpp"

#include <utility>

#include <nlohmann/json.hpp>

#include "perfd/formats/json.hpp"
#include "perfd/formats/protocol.hpp"

namespace perfd {

class FakeLauncher::Process final : public Transport, public ProcessControl, public Probes {
 public:
  Process(FakeLauncher& launcher, const std::string& build)
      : launcher_{launcher},
        build_{build},
        game_{launcher.games_.at(build)},
        number_{++launcher.launches_} {
    launcher_.is_running_[number_] = true;
    Json scenes = Json::array();
    for (const std::string& name : game_.scenes) scenes.push_back({{"name", name}});
    reply({{"protocol", 1}, {"game", "fake"}, {"renderer", "none"}, {"scenes", scenes}});
  }
  ~Process() override { launcher_.is_running_.erase(number_); }

  bool write(std::string_view bytes) override {
    const Json request = parse_json(bytes);
    const std::string op = request["op"];
    const int frames = request.value("frames", 0);
    int others_running = 0;
    for (const auto& [number, is_running] : launcher_.is_running_)
      others_running += number != number_ && is_running ? 1 : 0;
    launcher_.journal_.push_back(
        {build_, op, number_, frames, launcher_.alive() - 1, others_running});

    if (op == game_.crashes_at) {
      exit_ = Event{Event::failed, "was killed by SIGSEGV"};
    } else if (op == "setup") {
      rss_kb_ += game_.leaks_kb[request["scene"]];
      reply({{"width", request["width"]}, {"height", request["height"]}});
    } else if (op == "step") {
      reply({{"channels", {{"frame_ms", Series(frames, game_.frame_ms)}}}});
    } else if (op == "capture") {
      reply({{"state_hash", "same"}});
    } else {
      exit_ = Event{Event::succeeded, "exited"};
    }
    return true;
  }
  void close_input() override {}

  Event next_event(Clock::time_point /*deadline*/) override {
    if (!launcher_.is_running_[number_]) return {Event::timed_out, ""};
    if (unsent_.empty()) return exit_.value_or(Event{Event::timed_out, ""});
    sent_ = std::exchange(unsent_, "");
    return {Event::output, sent_};
  }

  void suspend() override { launcher_.is_running_[number_] = false; }
  void resume() override { launcher_.is_running_[number_] = true; }
  void resume_on(int /*cpu*/) override { resume(); }
  void expect_changes() override {}

  void reset_peak_memory() override {}
  std::optional<double> peak_rss_kb() const override { return rss_kb_; }
  double cpu_wait_ms() const override { return 0; }

 private:
  void reply(const Json& value) {
    unsent_ += std::string{protocol::reply_marker} + to_text(value) + '\n';
  }

  FakeLauncher& launcher_;
  std::string build_;
  FakeGame game_;
  int number_;
  double rss_kb_ = fresh_kb;
  std::string unsent_, sent_;
  std::optional<Event> exit_;
};

Build FakeLauncher::build(const std::string& name, const Config& config, const FakeGame& game) {
  games_[name] = game;
  return {.name = name, .config = config, .commit = name};
}

std::vector<FakeLauncher::Request> FakeLauncher::requests(const std::string& op) const {
  std::vector<Request> found = journal_;
  std::erase_if(found, [&](const Request& request) { return request.op != op; });
  return found;
}

GameProcess FakeLauncher::launch(const Build& build, const Settings& /*settings*/,
                                 std::stop_token /*stop*/) {
  const auto process = std::make_shared<Process>(*this, build.name);
  return {process, process, process};
}

}  // namespace perfd
