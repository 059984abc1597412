// Lanternfall with real work added, in the scope update/burden. `--help` lists the kinds.
#include <algorithm>
#include <array>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <iostream>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include <CLI/CLI.hpp>

#include "game/engine/screen.hpp"
#include "game/scenes/benchmark.hpp"
#include "perfd/scope.hpp"

namespace {

namespace bench = perfd::bench;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// The shares are of the frame as it would be without them.
struct Burden {
  double work_share = 0, sleep_share = 0;
  /// If not 0, the shares are only for the case with this many entities and this width.
  int entities = 0, width = 0;
  bool sleeps = false;
  /// Of a job that every frame has, in steps.
  int job = 0;
  bool has_helper = false, holds_lock = false;
};

/// Each step needs the last one's result, so no compiler or CPU can shorten the work.
void work(int steps) {
  thread_local volatile std::uint64_t kept = 1;
  std::uint64_t state = kept;
  for (int step = 0; step < steps; ++step) state = (state ^ state >> 29U) * 0x9E3779B97F4A7C15U + 1;
  kept = state;
}

/// The quickest of several tries, since an interruption can only slow one.
Seconds time_of_one_step() {
  constexpr int steps = 20'000;
  Seconds quickest = Seconds::max();
  for (int attempt = 0; attempt < 20; ++attempt) {
    const Clock::time_point started = Clock::now();
    work(steps);
    quickest = std::min<Seconds>(quickest, Clock::now() - started);
  }
  return quickest / steps;
}

/// A shared machine draws the same frame a third faster or slower from one minute to the next,
/// while the arithmetic keeps its pace. So no fixed amount of it would stay 2% of a frame.
class RecentFrames {
 public:
  RecentFrames() { times_.reserve(kept); }

  void clear() { times_.clear(); }
  void add(Seconds time) {
    if (times_.size() == kept) times_.erase(times_.begin());
    times_.push_back(time);
  }
  /// A frame that a neighbour interrupted was no more work, so this leans to the quick ones.
  Seconds usual() const {
    std::array<Seconds, kept> sorted{};
    std::ranges::partial_sort_copy(times_, sorted);
    return sorted[times_.size() / 4];
  }

 private:
  static constexpr std::size_t kept = 5;
  std::vector<Seconds> times_;
};

/// Unlike a standard semaphore, it never spins.
class Signal {
 public:
  void release() {
    const std::scoped_lock lock{mutex_};
    is_set_ = true;
    changed_.notify_one();
  }
  void acquire() {
    std::unique_lock lock{mutex_};
    changed_.wait(lock, [this] { return std::exchange(is_set_, false); });
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  bool is_set_ = false;
};

/// Work in two halves, of which a helper thread may take one.
class Job {
 public:
  explicit Job(const Burden& burden) : burden_{burden} {
    if (burden.has_helper)
      helper_ = std::jthread{[this](const std::stop_token& stop) { help(stop); }};
  }
  ~Job() {
    helper_.request_stop();
    started_.release();
  }

  void run() {
    if (burden_.has_helper) started_.release();
    do_half();
    burden_.has_helper ? finished_.acquire() : do_half();
  }

 private:
  void help(const std::stop_token& stop) {
    for (started_.acquire(); !stop.stop_requested(); started_.acquire()) {
      do_half();
      finished_.release();
    }
  }
  void do_half() {
    std::unique_lock lock{mutex_, std::defer_lock};
    if (burden_.holds_lock) lock.lock();
    work(burden_.job / 2);
  }

  const Burden& burden_;
  std::mutex mutex_;
  Signal started_, finished_;
  std::jthread helper_;
};

int serve(const Burden& burden) {
  engine::Offscreen screen;
  scenes::Benchmark benchmark{screen, {ASSETS}};
  bench::Game game = benchmark.describe();

  const Seconds step_time = time_of_one_step();
  Job job{burden};
  RecentFrames recent;
  Clock::time_point drawing_since;
  Seconds update_time{};
  bool is_burdened = false;
  for (bench::Scene& scene : game.scenes) {
    scene.setup = [&, set_up = scene.setup](const bench::Setup& setup) {
      is_burdened = burden.entities == 0 ||
                    (setup.entities == burden.entities && setup.size.width == burden.width);
      recent.clear();
      return set_up(setup);
    };
    scene.update = [&, update = scene.update] {
      const Clock::time_point started = Clock::now();
      update();
      job.run();
      if (burden.sleeps) std::this_thread::sleep_for(std::chrono::milliseconds{1});
      update_time = Clock::now() - started;

      const bench::Scope scope{"burden"};
      const Seconds frame = is_burdened ? recent.usual() : Seconds{0};
      work(static_cast<int>(burden.work_share * frame / step_time));
      // Both builds sleep here, since any sleep also costs the time to wake.
      if (burden.sleeps) std::this_thread::sleep_for(Seconds{1e-4} + burden.sleep_share * frame);
      drawing_since = Clock::now();
    };
    scene.present = [&, present = scene.present] {
      present();
      recent.add(update_time + (Clock::now() - drawing_since));
    };
  }
  return bench::serve(game);
}

}  // namespace

int main(int argc, char** argv) {
  try {
    Burden burden;
    CLI::App app{"Lanternfall with real work added"};
    app.add_option("--work", burden.work_share, "More arithmetic, as a share of the frame");
    app.add_option("--entities", burden.entities, "Only in the case with so many entities");
    app.add_option("--width", burden.width, "And so wide a window");
    app.add_flag("--sleeps", burden.sleeps, "Each frame sleeps for about a millisecond");
    app.add_option("--oversleep", burden.sleep_share, "And for this share of the frame more");
    app.add_option("--job", burden.job, "Each frame has a job of so many steps");
    app.add_flag("--helper", burden.has_helper, "A second thread takes half of it");
    app.add_flag("--lock", burden.holds_lock, "Each half holds the same lock");
    CLI11_PARSE(app, argc, argv);
    return serve(burden);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
