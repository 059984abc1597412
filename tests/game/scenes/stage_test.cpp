#include <functional>

#include "game/scenes/draw/health_bars.hpp"
#include "game/scenes/draw/worker_painter.hpp"
#include "game/scenes/studio.hpp"
#include "tests/support/drawing.hpp"

namespace scenes {
namespace {

using engine::Color;
using engine::Image;
using engine::Rect;

class Staging : public Drawing, private Subject {
 protected:
  using Paint = std::function<void(Studio&)>;

  /// Four pixels to a unit, with the origin at the top left.
  Image stage(const Overrides& switches, const Paint& bodies, const Paint& glows = {}) {
    Studio studio{device, {game_assets, {}, switches}};
    bodies_ = [&] {
      if (bodies) bodies(studio);
    };
    glows_ = [&] {
      if (glows) glows(studio);
    };
    const engine::Texture ground{Image::filled({1, 1}, {40, 60, 40})};
    studio.stage.draw({{{0, 0}, {64, 48}}, ground, 0, {128, 128, 128}}, *this, canvas({256, 192}));
    return screen.canvas().read_pixels();
  }

 private:
  void draw_lights(Rect) override {}
  void draw_bodies(Rect) override { bodies_(); }
  void draw_glows(Rect) override { glows_(); }

  std::function<void()> bodies_, glows_;
};

TEST_F(Staging, SupersamplingKeepsTheInsideOfEachTexelAndSmoothsEdges) {
  // Every edge between texels runs through the middle of a pixel whose x or y divides by four.
  const auto warden = [](Studio& studio) {
    const engine::Region frame = studio.sheets["warden"].first_frame;
    studio.batch.add(frame, {{10.1F, 10.1F}, frame.size});
  };
  const Image plain = stage({{"render_scale", "1"}}, warden);
  const Image fine = stage({}, warden);
  int blended = 0;
  for (int y = 1; y < 191; ++y) {
    for (int x = 1; x < 255; ++x) {
      if (x % 4 != 0 && y % 4 != 0) {
        ASSERT_EQ(fine.at(x, y), plain.at(x, y)) << x << ", " << y;
      } else if (y % 4 != 0) {
        const auto [low, high] = std::minmax(plain.at(x - 1, y).red, plain.at(x + 1, y).red);
        blended += fine.at(x, y).red > low + 8 && fine.at(x, y).red < high - 8;
      }
    }
  }
  EXPECT_GT(blended, 300);
}

TEST_F(Staging, AGlowSpreadsAroundItsSourceTheRightWayUp) {
  const Image dark = stage({}, {});
  for (const char* small : {"true", "false"}) {
    const Image lit = stage({{"small_emissive", small}}, {}, [](Studio& studio) {
      studio.brush.fill(Rect{{18, 14}}.grown(2), {0, 0, 90, 0});
    });
    glm::dvec2 moment{0, 0};
    double total = 0;
    for (int y = 0; y < 192; ++y) {
      for (int x = 0; x < 256; ++x) {
        const double added = lit.at(x, y).blue - dark.at(x, y).blue;
        moment += added * glm::dvec2{x + 0.5, y + 0.5};
        total += added;
      }
    }
    EXPECT_NEAR(moment.x / total, 4 * 18, 1.5);
    EXPECT_NEAR(moment.y / total, 4 * 14, 1.5);
    EXPECT_GT(lit.at(4 * 22, 4 * 14).blue, dark.at(4 * 22, 4 * 14).blue);
    EXPECT_EQ(lit.at(4 * 18, 4 * (48 - 14)), dark.at(4 * 18, 4 * (48 - 14)));
  }
}

TEST_F(Staging, FlatLooksAreTheNamedOnesOverASweepOfTime) {
  write_mod("sprites/wraith.toml", "animations = { walk = [3, 0, 0] }");
  const Studio flat{device, {game_assets, mods.path()}};
  const Studio named{device, {game_assets, mods.path(), {{"flat_looks", "false"}}}};
  for (std::size_t actor = 0; actor <= flat.keeper_actor(); ++actor) {
    for (const Pose pose : {Pose::idle, Pose::walk, Pose::attack}) {
      for (unsigned tick = 0; tick < 400; ++tick) {
        ASSERT_EQ(flat.looks->frame(actor, pose, tick).corner,
                  named.looks->frame(actor, pose, tick).corner);
      }
    }
  }
  for (std::size_t ink = 0; ink < ink_names.size(); ++ink) {
    EXPECT_EQ(flat.looks->color(static_cast<Ink>(ink)), named.looks->color(static_cast<Ink>(ink)));
  }
  EXPECT_EQ(flat.looks->color(Ink::flame), (Color{0xff, 0xa6, 0x40}));
}

TEST_F(Staging, EveryCachedWorkerIsTheLiveOne) {
  engine::SpriteBatch batch{device};
  WorkerPainter painter{device, batch};
  const auto draw_all = [&] {
    const Rect view{{0, 0}, {12 * 44, 6 * 44}};
    canvas(2.0F * view.size).clear({10, 90, 10});
    batch.begin(view);
    for (int index = 0; index < WorkerPose::tasks * WorkerPose::loads * WorkerPose::frames;
         ++index) {
      const WorkerPose pose{static_cast<world::Task>(index % 4),
                            static_cast<world::Load>(index / 4 % 3), index / 12};
      const glm::ivec2 cell{index % 12, index / 12};
      painter.draw(pose, view, glm::vec2{cell * 44} + glm::vec2{22, 37.5F}, index % 5 < 2,
                   index % 7 == 0 ? 120 : 0);
    }
    batch.flush();
    return screen.canvas().read_pixels();
  };
  const Image live = draw_all();
  EXPECT_GT(differing_pixels(live, Image::filled(live.size, {10, 90, 10})), 72 * 4 * 200);
  painter.prerender();
  EXPECT_EQ(differing_pixels(draw_all(), live), 0);
  EXPECT_EQ(painter.cache().statistics().hits, 72U);
}

TEST(HealthBars, ShowOnlyWhereTheySaySomething) {
  const world::Tuning tuning{.enemies = {{.health = 5}, {.health = 5, .elite = true}}};
  const auto opacity = [&](const world::Enemy& enemy, float distance = 200) {
    return bar_opacity(enemy, {distance, 0}, tuning, 1000,
                       {.linger_ticks = 50, .fade_ticks = 20, .near = 56});
  };
  EXPECT_EQ(opacity({.health = 5}), 0);
  EXPECT_EQ(opacity({.health = 5}, 10), 0);
  EXPECT_EQ(opacity({.health = 4, .hurt_at = 950}), 1);
  EXPECT_EQ(opacity({.health = 4, .hurt_at = 940}), 0.5F);
  EXPECT_EQ(opacity({.health = 4, .hurt_at = 930}), 0);
  EXPECT_EQ(opacity({.health = 4, .hurt_at = 0}, 56), 1);
  EXPECT_EQ(opacity({.kind = 1, .health = 5}), 1);
  EXPECT_EQ(opacity({.health = 5, .wound_up_at = 990}), 1);
}

}  // namespace
}  // namespace scenes
