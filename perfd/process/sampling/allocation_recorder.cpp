#include <algorithm>
#include <csignal>

#include "perfd/process/sampling/recorder.hpp"
#include "perfd/support/error.hpp"

namespace perfd::sampling {
namespace {

struct Allocator {
  const char* name;
  Address (*bytes)(const Registers&);
};

/// `operator new` ends in one of these.
constexpr std::array<Allocator, max_breakpoints> allocators{{
    {"malloc", [](const Registers& call) { return call.argument(0); }},
    {"calloc", [](const Registers& call) { return call.argument(0) * call.argument(1); }},
    {"realloc", [](const Registers& call) { return call.argument(1); }},
    {"aligned_alloc", [](const Registers& call) { return call.argument(1); }},
}};

/// Each costs the game some 20 µs, so a frame with more would take too long.
constexpr std::size_t most_in_a_frame = 100'000;

class AllocationRecorder final : public Recorder {
 public:
  AllocationRecorder(Tracer& tracer, Resource resource) : tracer_{tracer}, resource_{resource} {}

  std::vector<RawSample> record(const std::atomic<bool>& is_over) override {
    std::vector<RawSample> samples;
    while (!is_over && !tracer_.is_finished()) {
      TracedThread* thread = tracer_.next_stop();
      if (thread == nullptr) continue;
      take_sample(*thread, samples);
      watch(*thread, samples.size() < most_in_a_frame);
      Tracer::resume(*thread);
    }
    tracer_.interrupt_all();
    if (is_refused_) throw Error{"this machine has no hardware breakpoints to watch malloc with"};
    if (samples.size() >= most_in_a_frame)
      throw Error{"a frame allocates over {} times, which is too many to count", most_in_a_frame};
    return samples;
  }

 private:
  using Breakpoints = std::map<Address, const Allocator*>;

  const Breakpoints& breakpoints_in(const std::shared_ptr<AddressSpace>& space) {
    const auto [entry, is_new] = breakpoints_.try_emplace(space);
    for (const Allocator& allocator : allocators) {
      if (const auto address = is_new ? space->find_function(allocator.name) : std::nullopt)
        entry->second.emplace(*address, &allocator);
    }
    return entry->second;
  }

  void watch(const TracedThread& thread, bool is_wanted) {
    if (watched_.contains(thread.number) == is_wanted) return;
    std::vector<Address> addresses;
    if (is_wanted) {
      for (const auto& [address, _] : breakpoints_in(thread.space)) addresses.push_back(address);
      watched_.insert(thread.number);
    } else {
      watched_.erase(thread.number);
    }
    is_refused_ |= !set_breakpoints(thread.id, addresses) && errno != ESRCH;
  }

  void take_sample(TracedThread& thread, std::vector<RawSample>& samples) {
    const auto registers = thread.signal == SIGTRAP ? read_registers(thread.id) : std::nullopt;
    const Breakpoints& breakpoints = breakpoints_in(thread.space);
    if (!registers || !breakpoints.contains(registers->pc())) return;
    thread.signal = 0;
    const Allocator& allocator = *breakpoints.at(registers->pc());
    // realloc hands such a call on to malloc.
    if (allocator.name == std::string_view{"realloc"} && registers->argument(0) == 0) return;
    samples.push_back(
        {unwind(*registers, *thread.space),
         resource_ == Resource::allocations ? 1 : allocator.bytes(*registers) / 1024.0});
  }

  Tracer& tracer_;
  Resource resource_;
  std::map<std::shared_ptr<AddressSpace>, Breakpoints> breakpoints_;
  /// The numbers of the threads that have them set.
  std::set<std::size_t> watched_;
  bool is_refused_ = false;
};

}  // namespace

std::unique_ptr<Recorder> record_allocations(Tracer& tracer, Resource resource) {
  return std::make_unique<AllocationRecorder>(tracer, resource);
}

}  // namespace perfd::sampling
