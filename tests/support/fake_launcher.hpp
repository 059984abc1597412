// Games that live inside the test, so that the driver can be tried with no process.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "perfd/driver/testbed.hpp"

namespace perfd {

struct FakeGame {
  std::vector<std::string> scenes{"camp", "town"};
  double frame_ms = 4.25;
  /// By scene: the memory that it takes, and never gives back.
  std::map<std::string, double> leaks_kb;
  /// The request at which it dies.
  std::string crashes_at;
};

class FakeLauncher final : public Launcher {
 public:
  /// What a game holds before its first case.
  static constexpr double fresh_kb = 1000;

  struct Request {
    std::string build, op;
    /// Counted from 1, in the order of launching.
    int process = 0;
    int frames = 0;
    /// How many other games were alive, and how many of those were not suspended.
    int others_alive = 0, others_running = 0;
  };

  Build build(const std::string& name, const Config& config, const FakeGame& game = {});
  std::vector<Request> requests(const std::string& op) const;
  int launches() const { return launches_; }
  int alive() const { return static_cast<int>(is_running_.size()); }

  GameProcess launch(const Build& build, const Settings& settings, std::stop_token stop) override;
  Machine machine() const override { return {.cpu = "fake", .cores = 2}; }
  int current_cpu() const override { return 0; }

 private:
  class Process;

  std::map<std::string, FakeGame> games_;
  std::vector<Request> journal_;
  int launches_ = 0;
  /// By process, for those that are alive.
  std::map<int, bool> is_running_;
};

}  // namespace perfd
