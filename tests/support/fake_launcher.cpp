#include "tests/support/fake_launcher.hpp"

#include <thread>
#include <utility>

#include <nlohmann/json.hpp>

#include "perfd/formats/json.hpp"
#include "perfd/formats/protocol.hpp"
#include "perfd/support/on_exit.hpp"

namespace perfd {

class FakeLauncher::Process final : public Transport, public ProcessControl, public Probes {
 public:
  Process(FakeLauncher& launcher, const std::string& build)
      : launcher_{launcher},
        build_{build},
        game_{launcher.games_.at(build)},
        number_{++launcher.launches_},
        own_number_{++launcher.launches_of_[build]},
        core_{launcher.confined_to_} {
    launcher_.is_running_[number_] = true;
    const bool is_on_loan = core_ && core_ != claimed_core;
    if ((game_.allows_one_copy && launcher_.alive() > 1) || (game_.clashes && is_on_loan)) {
      exit_ = Event{Event::failed, "exited with status 1"};
      return;
    }
    Json scenes = Json::array();
    for (const std::string& name : game_.scenes) scenes.push_back({{"name", name}});
    reply({{"protocol", 1}, {"game", "fake"}, {"renderer", "none"}, {"scenes", scenes}});
  }
  ~Process() override {
    const std::scoped_lock lock{launcher_.mutex_};
    launcher_.is_running_.erase(number_);
  }

  bool write(std::string_view bytes) override {
    const Json request = parse_json(bytes);
    const std::string op = request["op"];
    const int frames = request.value("frames", 0);
    int others_running = 0;
    for (const auto& [number, is_running] : launcher_.is_running_)
      others_running += number != number_ && is_running ? 1 : 0;
    launcher_.journal_.push_back(
        {build_, op, number_, frames, launcher_.alive() - 1, others_running, core_});

    if (core_ && game_.on_one_core == FakeGame::hangs) return true;
    if (op == game_.crashes_at || (core_ && game_.on_one_core == FakeGame::crashes) ||
        (op == "step" && own_number_ == game_.crashing_launch)) {
      exit_ = Event{Event::failed, "was killed by SIGSEGV"};
    } else if (op == "setup") {
      ++setups_;
      rss_kb_ += game_.leaks_kb[request["scene"]];
      reply({{"width", request["width"]}, {"height", request["height"]}});
    } else if (op == "step") {
      Series times(frames);
      std::ranges::generate(times, [&] { return next_frame_ms(); });
      reply({{"channels", {{"frame_ms", times}}}});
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
  CpuUsage cpu_usage() override {
    if (!game_.has_crowded_threads) return {cpu_ms_};
    const CpuUsage::Thread each{.running_ms = cpu_ms_ / 2, .waiting_ms = 1e6 * cpu_ms_};
    return {cpu_ms_, {{1, each}, {2, each}}};
  }
  bool uses_gpu() const override { return false; }
  std::vector<int> process_ids() const override { return {number_}; }

 private:
  double next_frame_ms() {
    cpu_ms_ += core_ ? game_.one_core_cpu_ms : game_.cpu_ms;
    // The driver believes no wait that its own clock did not see.
    if (game_.has_crowded_threads && !core_)
      std::this_thread::sleep_for(Seconds{2 * game_.cpu_ms / 1000});
    const double stall_ms = ++frames_ == 5 && own_number_ == 1 ? game_.first_launch_ms : 0;
    if (!game_.frame_ms_given) return game_.frame_ms + stall_ms;
    return game_.frame_ms_given(setups_ - 1, core_ ? 1 : launcher_.cores);
  }

  void reply(const Json& value) {
    unsent_ += std::string{protocol::reply_marker} + to_text(value) + '\n';
  }

  FakeLauncher& launcher_;
  std::string build_;
  FakeGame game_;
  int number_, own_number_;
  std::optional<int> core_;
  int setups_ = 0, frames_ = 0;
  double cpu_ms_ = 0;
  double rss_kb_ = fresh_kb;
  std::string unsent_, sent_;
  std::optional<Event> exit_;
};

class FakeLauncher::Claim final : public CoreClaim {
 public:
  explicit Claim(FakeLauncher& launcher) : launcher_{launcher} {}

  std::vector<int> cores(double /*memory_each_kb*/) override { return launcher_.claimed; }
  void run_on(int core, const std::function<void()>& work) const override {
    launcher_.before_confining();
    const std::scoped_lock lock{launcher_.mutex_};
    launcher_.confined_to_ = core;
    const OnExit release{[&] { launcher_.confined_to_.reset(); }};
    work();
  }

 private:
  FakeLauncher& launcher_;
};

std::unique_ptr<CoreClaim> FakeLauncher::claim_core() {
  return std::make_unique<Claim>(*this);
}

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
