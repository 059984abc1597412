#include "game/bench/wrap/outside/touches.hpp"

#include <cerrno>
#include <deque>
#include <map>
#include <utility>

#include "game/bench/wrap/frames.hpp"
#include "game/bench/wrap/time/stopwatch.hpp"

namespace perfd::wrap {
namespace {

constexpr std::size_t most_touches = 16;

constinit std::atomic<int> asked_outside_in = -1;

struct TouchLog {
  std::mutex mutex;
  std::deque<Touch> touches;
};

TouchLog& touch_log() {
  static auto& log = *new TouchLog;
  return log;
}

std::vector<Touch> threads_that_ran() {
  // Being stopped and continued wakes a thread for less than this.
  constexpr std::chrono::microseconds least_work{100};
  static auto& cpu_times = *new std::map<pid_t, Time>;
  const std::scoped_lock lock{threads().mutex};
  std::vector<Touch> ran;
  for (const Thread* thread : threads().all) {
    const Time now = real_time(thread->cpu_clock);
    if (now - std::exchange(cpu_times[thread->id], now) < least_work || thread == &this_thread)
      continue;
    const std::string what = name_of(*thread) + " ran beside the one that draws";
    if (std::ranges::count(ran, what, &Touch::what) == 0) ran.push_back({frame_number(), what});
  }
  return ran;
}

}  // namespace

void touch(std::string what) {
  const int error = errno;
  auto& [mutex, touches] = touch_log();
  const std::scoped_lock lock{mutex};
  std::erase_if(touches, [&](const Touch& earlier) { return earlier.what == what; });
  touches.push_front({frame_number(), std::move(what)});
  if (touches.size() > most_touches) touches.pop_back();
  errno = error;
}

void note_asking_outside() {
  asked_outside_in = frame_number();
}

bool has_asked_outside() {
  return asked_outside_in == frame_number();
}

std::vector<Touch> latest_touches() {
  std::vector<Touch> latest = threads_that_ran();
  auto& [mutex, touches] = touch_log();
  const std::scoped_lock lock{mutex};
  // Within one frame, a thread's having run says least.
  latest.insert(latest.begin(), touches.begin(), touches.end());
  std::ranges::stable_sort(latest, std::greater{}, &Touch::frame);
  return latest;
}

}  // namespace perfd::wrap
