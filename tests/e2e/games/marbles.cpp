// A small game for the tests to commit, build and slow down.
#include <algorithm>
#include <vector>

#include "perfd/bench.hpp"
#include "perfd/scope.hpp"

namespace bench = perfd::bench;

namespace {

/// Once the marbles are sorted, only near neighbours can touch.
constexpr std::size_t neighbours_checked = 4;

struct Marbles {
  std::vector<int> positions;
  int width = 1;
  int pair_checks = 0;
  std::uint64_t touches = 0;

  void update() {
    const bench::Scope scope{"collide"};
    for (int& position : positions) position = (position * 5 + 3) % width;
    std::sort(positions.begin(), positions.end());
    pair_checks = 0;
    for (std::size_t one = 0; one < positions.size(); ++one) {
      const std::size_t end = std::min(positions.size(), one + 1 + neighbours_checked);
      for (std::size_t other = one + 1; other < end; ++other, ++pair_checks) {
        touches += positions[other] == positions[one];
      }
    }
  }
};

}  // namespace

int main() {
  Marbles marbles;
  bench::Scene scene{"marbles", true};
  scene.setup = [&](const bench::Setup& setup) {
    marbles = {std::vector<int>(setup.entities), setup.size.width};
    std::generate(marbles.positions.begin(), marbles.positions.end(),
                  [next = 0]() mutable { return next++; });
    return setup.size;
  };
  scene.update = [&] { marbles.update(); };
  scene.state_hash = [&] { return marbles.touches; };
  return bench::serve(
      {"marbles", "none", {scene}, {{"pair_checks", [&] { return marbles.pair_checks; }}}});
}
