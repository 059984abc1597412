// The smallest useful game: sparks that bounce around a framebuffer in memory.
// Run it alone for a report, or name it as `run` in a perf.toml.
#include <algorithm>
#include <iostream>
#include <random>

#include "perfd/bench.hpp"
#include "perfd/scope.hpp"

namespace bench = perfd::bench;

namespace {

struct Spark {
  int x, y, step_x, step_y;
};

class Sparks {
 public:
  void reset(int count, bench::Size size, std::uint32_t seed) {
    screen_ = {size, std::vector<std::uint8_t>(std::size_t{3} * size.width * size.height)};
    std::minstd_rand random{seed};
    const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
    sparks_.resize(count);
    for (Spark& spark : sparks_) spark = {below(size.width), below(size.height), 1, below(3) - 1};
  }

  void update() {
    const bench::Scope scope{"bounce"};
    for (Spark& spark : sparks_) {
      bounce(spark.x, spark.step_x, screen_.size.width);
      bounce(spark.y, spark.step_y, screen_.size.height);
    }
  }

  void draw() {
    for (std::uint8_t& shade : screen_.rgb) shade = static_cast<std::uint8_t>(shade * 7 / 8);
    const bench::Scope scope{"sparks"};
    for (const Spark& spark : sparks_) {
      screen_.rgb[std::size_t{3} * (spark.y * screen_.size.width + spark.x)] = 255;
    }
  }

  const bench::Image& screen() const { return screen_; }

 private:
  static void bounce(int& position, int& step, int limit) {
    if (position + step < 0 || position + step >= limit) step = -step;
    position = std::clamp(position + step, 0, limit - 1);
  }

  std::vector<Spark> sparks_;
  bench::Image screen_;
};

}  // namespace

int main() {
  Sparks sparks;
  bench::Scene scene{"sparks", /*ladder=*/true};
  scene.setup = [&](const bench::Setup& setup) {
    sparks.reset(setup.entities, setup.size, setup.seed);
    return setup.size;
  };
  scene.update = [&] { sparks.update(); };
  scene.draw = [&] { sparks.draw(); };
  scene.pixels = [&] { return sparks.screen(); };

  const bench::Game game{"sparks", "software", {scene}};
  if (bench::driver_attached()) return bench::serve(game);

  bench::ReportOptions options{"example"};
  options.size = {320, 180};
  bench::report(game, options, std::cout);
}
