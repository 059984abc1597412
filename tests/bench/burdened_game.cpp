// Lanternfall with extra arithmetic in the scope update/burden. Each four arguments burden a case:
//
//   burdened_game ENTITIES WIDTH PERIOD SHARE ...
//
// Every PERIOD-th frame does SHARE of a frame's work on top of its own. A period of 0 means a
// random 5% of frames, which differ from process to process as a garbage collector's pauses would.
#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <iostream>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "game/engine/screen.hpp"
#include "game/scenes/benchmark.hpp"
#include "perfd/scope.hpp"

namespace {

namespace bench = perfd::bench;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

struct Burden {
  int period = 1;
  double share = 0;
};

Burden burden_for(const bench::Setup& setup, std::span<char*> arguments) {
  for (; arguments.size() >= 4; arguments = arguments.subspan(4)) {
    if (std::stoi(arguments[0]) == setup.entities && std::stoi(arguments[1]) == setup.size.width) {
      return {std::stoi(arguments[2]), std::stod(arguments[3])};
    }
  }
  return {};
}

/// Each step needs the last one's result, so no compiler or CPU can shorten the work.
void work(int steps) {
  static volatile std::uint64_t kept = 1;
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
  Seconds lower_quartile() const {
    std::array<Seconds, kept> sorted{};
    std::ranges::partial_sort_copy(times_, sorted);
    return sorted[times_.size() / 4];
  }

 private:
  static constexpr std::size_t kept = 5;
  std::vector<Seconds> times_;
};

int serve(std::span<char*> arguments) {
  engine::Offscreen screen;
  scenes::Benchmark benchmark{screen, {ASSETS}};
  bench::Game game = benchmark.describe();
  game.scenes.resize(1);
  bench::Scene& horde = game.scenes.front();

  const Seconds step_time = time_of_one_step();
  RecentFrames recent;
  Clock::time_point drawing_since;
  Seconds update_time{};
  Burden burden;
  int frame = 0;
  std::mt19937 random{std::random_device{}()};
  horde.setup = [&, set_up = horde.setup](const bench::Setup& setup) {
    burden = burden_for(setup, arguments);
    frame = 0;
    recent.clear();
    return set_up(setup);
  };
  horde.update = [&, update = horde.update] {
    const Clock::time_point started = Clock::now();
    update();
    update_time = Clock::now() - started;
    const bench::Scope scope{"burden"};
    const bool is_due = burden.period > 0 ? ++frame % burden.period == 0 : random() % 20 == 0;
    if (is_due) work(static_cast<int>(burden.share * recent.lower_quartile() / step_time));
    drawing_since = Clock::now();
  };
  horde.present = [&, present = horde.present] {
    present();
    recent.add(update_time + (Clock::now() - drawing_since));
  };
  return bench::serve(game);
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return serve({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
