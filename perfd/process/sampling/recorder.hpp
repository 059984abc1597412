#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "perfd/driver/testbed.hpp"
#include "perfd/process/sampling/tracer.hpp"
#include "perfd/process/sampling/unwind.hpp"

namespace perfd::sampling {

/// A sample whose code has no names yet.
struct RawSample {
  Backtrace trace;
  double amount = 0;
  /// Since the frame began.
  double at_ms = 0;
  Activity activity = Activity::leading;
  /// Empty for the thread that plays the frames.
  std::string thread_name;
  /// What it was waiting for, if it was.
  std::string wait;
};

/// One way of sampling a traced game.
class Recorder {
 public:
  virtual ~Recorder() = default;
  /// Lets the game run until its first stop after `is_over`, and then holds all its threads.
  virtual std::vector<RawSample> record(const std::atomic<bool>& is_over) = 0;
};

/// Each thread's CPU time, and the waits of the one that plays the frames.
std::unique_ptr<Recorder> record_time(Tracer& tracer);
/// Every call of malloc and its kin. Throws if the machine cannot watch for them.
std::unique_ptr<Recorder> record_allocations(Tracer& tracer, Resource resource);

}  // namespace perfd::sampling
