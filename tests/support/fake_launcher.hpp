// Games that live inside the test, so that the driver can be tried with no process.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "perfd/driver/testbed.hpp"
#include "perfd/support/error.hpp"

namespace perfd {

struct FakeGame {
  std::vector<std::string> scenes{"camp", "town"};
  double frame_ms = 4.25;
  /// By scene: the memory that it takes, and never gives back.
  std::map<std::string, double> leaks_kb;
  /// The request at which it dies.
  std::string crashes_at;
  /// Takes the place of `frame_ms`, given the process's earlier setups and its cores.
  std::function<double(int earlier_setups, int cores)> frame_ms_given;
  /// The CPU time of a frame on all cores, and on one.
  double cpu_ms = 4, one_core_cpu_ms = 4;
  /// Whether two threads share that time, and mostly wait for a CPU.
  bool has_crowded_threads = false;
  /// What it does at its first request on one core.
  enum Fault { none, crashes, hangs } on_one_core = none;
  /// Which of its processes, counted from 1, dies at its first step.
  int crashing_launch = 0;
  /// Added to the fifth frame of its first process.
  double first_launch_ms = 0;
  bool allows_one_copy = false;
  /// Whether it gives up on a borrowed core, as if the copy on the claimed one had its port.
  bool clashes = false;
};

class FakeLauncher final : public Launcher {
 public:
  /// What a game holds before its first case.
  static constexpr double fresh_kb = 1000;
  static constexpr int claimed_core = 1;

  struct Request {
    std::string build, op;
    /// Counted from 1, in the order of launching.
    int process = 0;
    int frames = 0;
    /// How many other games were alive, and how many of those were not suspended.
    int others_alive = 0, others_running = 0;
    /// The one that its process is confined to, if any.
    std::optional<int> core;
  };

  Build build(const std::string& name, const Config& config, const FakeGame& game = {});
  std::vector<Request> requests(const std::string& op) const;
  int launches() const { return launches_; }
  int alive() const { return static_cast<int>(is_running_.size()); }

  GameProcess launch(const Build& build, const Settings& settings, std::stop_token stop) override;
  GameProcess launch_wrapped(const Build& build, const Settings& settings, const WrappedLaunch&,
                             std::stop_token stop) override {
    return launch(build, settings, std::move(stop));
  }
  std::unique_ptr<Profiler> profiler_for(const Build&, StackTable&) override {
    throw Error{"a fake game has no code"};
  }
  Machine machine() const override { return {.cpu = "fake", .cores = cores}; }
  int current_cpu() const override { return 0; }
  std::unique_ptr<CoreClaim> claim_core() override;
  bool has_spare_cores() override { return ++probes > busy_probes; }

  int cores = 2;
  /// How often it was asked for spare cores, and how many of the first times it has none.
  int probes = 0, busy_probes = 0;
  /// The claimed core, and those that it may borrow.
  std::vector<int> claimed{claimed_core};
  /// Called by each thread that is about to work on a core.
  std::function<void()> before_confining = [] {};

 private:
  class Process;
  class Claim;

  /// Threads on several cores use the fakes one at a time.
  std::recursive_mutex mutex_;
  std::map<std::string, FakeGame> games_;
  std::vector<Request> journal_;
  int launches_ = 0;
  std::map<std::string, int> launches_of_;
  std::optional<int> confined_to_;
  /// By process, for those that are alive.
  std::map<int, bool> is_running_;
};

}  // namespace perfd
