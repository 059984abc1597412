// All that the driver asks of the system. process/ has it for Linux, and the tests have fakes.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "perfd/model/build.hpp"
#include "perfd/model/stacks.hpp"
#include "perfd/support/error.hpp"
#include "perfd/support/monitor.hpp"

namespace perfd {

/// Carries bytes to and from a program.
class Transport {
 public:
  struct Event {
    enum Kind { output, log, succeeded, failed, timed_out } kind;
    /// Valid until the next event. At the end, it is how: `exited with status 3`.
    std::string_view text;

    bool is_exit() const { return kind == succeeded || kind == failed; }
  };

  virtual ~Transport() = default;
  virtual bool has_connected() const { return true; }
  /// Never blocks. False if the program has let its input pile up.
  virtual bool write(std::string_view bytes) = 0;
  virtual void close_input() = 0;
  /// An exit comes after the last of the output. Throws Cancelled.
  virtual Event next_event(Clock::time_point deadline) = 0;
};

class ProcessControl {
 public:
  virtual ~ProcessControl() = default;
  virtual void suspend() = 0;
  virtual void resume() = 0;
  virtual void resume_on(int cpu) = 0;
  /// Says that the game may have started threads or processes since it was last suspended.
  virtual void expect_changes() = 0;
};

/// Totals since a game was launched.
struct CpuUsage {
  struct Thread {
    double running_ms = 0;
    /// Ready, but without a CPU. A wait is counted once it is over.
    double waiting_ms = 0;
  };

  /// Threads and processes that have ended are in it too.
  double cpu_ms = 0;
  /// The live ones, by id.
  std::map<int, Thread> threads;
};

/// Each covers all of a game's processes.
class Probes {
 public:
  virtual ~Probes() = default;
  /// Makes the peak what is resident now.
  virtual void reset_peak_memory() = 0;
  virtual std::optional<double> peak_rss_kb() const = 0;
  virtual CpuUsage cpu_usage() = 0;
  virtual bool uses_gpu() const = 0;
  /// Whether it has loaded a library that draws, or that opens windows.
  virtual bool may_draw() const { return false; }
  /// Parents before their children.
  virtual std::vector<int> process_ids() const = 0;
};

struct TimedSample : StackSample {
  /// Since the game was let go.
  double at_ms = 0;
};

/// Watches one game's threads, and holds them still between calls. Once it has gone, the game is
/// fit only to be killed.
class Sampler {
 public:
  virtual ~Sampler() = default;
  /// Lets the game run for as long as `meanwhile` does.
  virtual std::vector<TimedSample> sample(const std::function<void()>& meanwhile) = 0;
};

/// Knows one build's code, for all its rounds.
class Profiler {
 public:
  virtual ~Profiler() = default;
  /// To a game that is not suspended. Throws if the system does not allow it.
  virtual std::unique_ptr<Sampler> attach(const Probes& game, Resource resource) = 0;
  /// What the build lacks for the code seen so far to be named in full. Empty if nothing.
  virtual std::string advice() const = 0;
};

/// Letting go of it kills the game.
struct GameProcess {
  std::shared_ptr<Transport> transport;
  std::shared_ptr<ProcessControl> control;
  std::shared_ptr<Probes> probes;
};

/// Keeps the machine's other measurements off one core, for as long as it lives.
class CoreClaim {
 public:
  virtual ~CoreClaim() = default;
  /// The claimed core, and then those that may be borrowed just now for work that takes this much
  /// memory on each. Nothing is borrowed on a machine that another measurement uses.
  virtual std::vector<int> cores(double memory_each_kb) = 0;
  /// Confines the calling thread, and whatever it launches, while it does the work.
  virtual void run_on(int core, const std::function<void()>& work) const = 0;
};

/// The wrapper cannot get into the program that would draw.
struct CannotBeWrapped : Error {
  using Error::Error;
};

/// A wrapped game has stopped loading, and has not drawn.
struct ShowsNoFrame : Error {
  using Error::Error;
};

/// What a game that speaks no protocol has to be told as it starts.
struct WrappedLaunch {
  Case subject;
  /// Whether a person plays it, at its normal speed, in place of the scene's input.
  bool is_played_by_hand = false;
};

class Launcher {
 public:
  virtual ~Launcher() = default;
  virtual GameProcess launch(const Build& build, const Settings& settings,
                             std::stop_token stop) = 0;
  /// Under the wrapper, which greets for it at its first frame.
  virtual GameProcess launch_wrapped(const Build& build, const Settings& settings,
                                     const WrappedLaunch& launch, std::stop_token stop) = 0;
  /// Its stacks are kept in `table`.
  virtual std::unique_ptr<Profiler> profiler_for(const Build& build, StackTable& table) = 0;
  virtual Machine machine() const = 0;
  /// The one that the driver is running on.
  virtual int current_cpu() const = 0;
  virtual std::unique_ptr<CoreClaim> claim_core() = 0;
  /// Watches for `probe_time`, and says whether enough cores stayed idle for a game's threads.
  virtual bool has_spare_cores() = 0;

  /// The kernel counts idle time in hundredths of a second.
  static constexpr Seconds probe_time{0.021};
};

/// Where games are played, and who is told how it goes.
struct Testbed {
  Launcher& launcher;
  Monitor monitor;
};

}  // namespace perfd
