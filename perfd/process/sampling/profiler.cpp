#include "perfd/process/sampling/profiler.hpp"

#include <algorithm>
#include <csignal>
#include <future>
#include <semaphore>
#include <thread>

#include "perfd/process/process_tree.hpp"
#include "perfd/process/sampling/recorder.hpp"
#include "perfd/process/sampling/symbolizer.hpp"
#include "perfd/support/collect.hpp"
#include "perfd/support/on_exit.hpp"

namespace perfd::sampling {
namespace {

bool is_in_graphics_driver(const CodePlace& place) {
  const std::string name = place.module != nullptr ? place.module->path().filename() : "";
  constexpr std::array marks{"_dri.so", "gallium", "vulkan", "nvidia", "libGL", "libEGL", "libdrm"};
  return std::ranges::any_of(marks,
                             [&](auto mark) { return name.find(mark) != std::string::npos; });
}

/// A thread that does one piece of work at a time. The kernel takes ptrace's calls only from the
/// thread that began the tracing, and the caller's is busy with the protocol.
class TracingThread {
 public:
  using Work = std::packaged_task<std::vector<RawSample>()>;

  ~TracingThread() { start({}); }

  void start(Work work) {
    work_ = std::move(work);
    has_work_.release();
  }

 private:
  void run() {
    for (has_work_.acquire(); work_.valid(); has_work_.acquire()) std::exchange(work_, {})();
  }

  Work work_;
  std::binary_semaphore has_work_{0};
  std::jthread thread_{[this] { run(); }};
};

class PtraceSampler final : public Sampler {
 public:
  PtraceSampler(const Probes& game, Resource resource, Modules& modules, Symbolizer& symbolizer,
                StackTable& table)
      : game_{game}, resource_{resource}, symbolizer_{symbolizer}, table_{table} {
    start([&] {
      Tracer& tracer = tracer_.emplace(game.process_ids(), modules);
      recorder_ =
          resource == Resource::time ? record_time(tracer) : record_allocations(tracer, resource);
      return std::vector<RawSample>{};
    }).get();
  }

  std::vector<TimedSample> sample(const std::function<void()>& meanwhile) override {
    std::atomic<bool> is_over = false;
    std::future samples = start([&] { return recorder_->record(is_over); });
    {
      const OnExit finish{[&] {
        is_over = true;
        // The recorder looks up only when a thread stops.
        while (samples.wait_for(std::chrono::milliseconds{1}) == std::future_status::timeout) {
          for (const pid_t process : game_.process_ids()) kill(process, SIGSTOP);
        }
      }};
      meanwhile();
    }
    std::vector<RawSample> raw = samples.get();
    // No game counts what the driver allocates for itself.
    if (resource_ != Resource::time) {
      std::erase_if(raw, [](const RawSample& one) {
        return std::ranges::any_of(one.trace, is_in_graphics_driver);
      });
    }
    return collect(raw, [&](const RawSample& one) {
      return TimedSample{{stack_of(one), one.amount, one.activity}, one.at_ms};
    });
  }

 private:
  std::future<std::vector<RawSample>> start(auto function) {
    TracingThread::Work work{std::move(function)};
    std::future result = work.get_future();
    thread_.start(std::move(work));
    return result;
  }

  const Stack* stack_of(const RawSample& sample) {
    Stack stack = symbolizer_.name(sample.trace);
    const char* usual_root = resource_ == Resource::time ? "main thread" : "all threads";
    stack.insert(stack.begin(),
                 table_.add({{sample.thread_name.empty() ? usual_root : sample.thread_name},
                             CodeKind::thread}));
    if (!sample.wait.empty()) {
      const bool is_gpu = std::ranges::any_of(sample.trace, is_in_graphics_driver);
      stack.push_back(
          table_.add({{fmt::format("[wait: {}]", is_gpu ? "GPU" : sample.wait)}, CodeKind::wait}));
    }
    return table_.add(std::move(stack));
  }

  const Probes& game_;
  Resource resource_;
  Symbolizer& symbolizer_;
  StackTable& table_;
  std::optional<Tracer> tracer_;
  std::unique_ptr<Recorder> recorder_;
  TracingThread thread_;
};

class PtraceProfiler final : public Profiler {
 public:
  PtraceProfiler(const Build& build, StackTable& table)
      : table_{table}, symbolizer_{build.directory, table} {}

  std::unique_ptr<Sampler> attach(const Probes& game, Resource resource) override {
    const auto is_wine = [](pid_t process) { return has_loaded(process, {"/ntdll.so"}); };
    if (std::ranges::any_of(game.process_ids(), is_wine))
      throw Error{"a Windows program's functions cannot be read; scopes can name its parts"};
    return std::make_unique<PtraceSampler>(game, resource, modules_, symbolizer_, table_);
  }
  std::string advice() const override { return symbolizer_.advice(); }

 private:
  StackTable& table_;
  Modules modules_;
  Symbolizer symbolizer_;
};

}  // namespace

std::unique_ptr<Profiler> make_profiler(const Build& build, StackTable& table) {
  return std::make_unique<PtraceProfiler>(build, table);
}

}  // namespace perfd::sampling
