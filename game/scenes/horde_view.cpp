#include "game/scenes/horde_view.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numbers>

#include <fmt/core.h>

#include "perfd/scope.hpp"

namespace scenes {
namespace {

using engine::Color;
using engine::Rect;
using perfd::bench::Scope;

/// Every window shows this much of the world from top to bottom, so its size changes only the
/// number of pixels.
constexpr float view_height = 360;
constexpr int flash_ticks = 6;
constexpr Color flash_tint{255, 90, 70};

std::vector<std::string> sheet_names(const world::Tuning& tuning) {
  std::vector<std::string> names{"keeper", "stone", "ring", "rain", "font", "white"};
  for (const world::EnemyKind& kind : tuning.enemies) names.push_back(kind.name);
  return names;
}

/// Where a sprite goes so that it stands on `feet`.
Rect standing(const engine::Region& frame, glm::vec2 feet, bool faces_left) {
  const glm::vec2 size{faces_left ? -frame.size.x : frame.size.x, frame.size.y};
  return {{feet.x - size.x / 2, feet.y + 5 - size.y}, size};
}

Light lantern_of(const world::World& world) {
  const auto ticks = static_cast<float>(world.now());
  const float flicker = 3 * std::sin(ticks * 0.21F) + 2 * std::sin(ticks * 0.53F);
  const int flare = std::max(30 - (world.now() - world.player().flared_at), 0);
  const float radius = world.player().health == 0 ? 50 : 170 + 4 * static_cast<float>(flare);
  return {world.player().position, radius + flicker};
}

}  // namespace

HordeView::HordeView(engine::Device& device, const std::filesystem::path& assets,
                     const Settings& settings, const world::Tuning& tuning)
    : device_{device},
      settings_{settings},
      ground_{engine::load_or_placeholder(assets / "ground.png", warnings_)},
      sheets_{assets / "sprites", sheet_names(tuning), settings.atlas_side},
      keeper_{sheets_["keeper"]},
      stone_{sheets_["stone"]},
      ring_{sheets_["ring"]},
      rain_{sheets_["rain"]},
      batch_{device},
      hud_{batch_, sheets_} {
  for (const world::EnemyKind& kind : tuning.enemies) enemy_sheets_.push_back(sheets_[kind.name]);
  warnings_.insert(warnings_.end(), sheets_.warnings().begin(), sheets_.warnings().end());
  for (const std::string& warning : warnings_) fmt::print(stderr, "warning: {}\n", warning);
}

std::size_t HordeView::texture_bytes() const {
  return ground_.texture_bytes() + sheets_.texture_bytes() +
         (supersampled_ ? supersampled_->texture().bytes() : 0);
}

void HordeView::draw(const world::World& world, engine::Canvas canvas) {
  device_.begin_frame();
  if (settings_.render_scale == 1) {
    draw_scene(world, canvas);
  } else {
    const glm::ivec2 size = canvas.size * settings_.render_scale;
    if (!supersampled_ || supersampled_->texture().size() != size) supersampled_.emplace(size);
    draw_scene(world, supersampled_->canvas());
    const Scope scope{"resolve"};
    canvas.bind();
    resolve_.draw(device_, supersampled_->texture());
  }
  device_.end_frame();
}

void HordeView::draw_scene(const world::World& world, engine::Canvas canvas) {
  const float aspect = static_cast<float>(canvas.size.x) / canvas.size.y;
  const Rect view = Rect::around(world.player().position, {view_height * aspect, view_height});
  const Light light = lantern_of(world);
  canvas.bind();
  {
    const Scope scope{"ground"};
    ground_.draw(device_, view, light);
  }
  batch_.begin(view);
  {
    const Scope scope{"characters"};
    draw_boundary(light);
    draw_enemies(world, view, light);
    draw_player(world);
  }
  {
    const Scope scope{"overlays"};
    draw_burst(world, world.tuning().pulse, world.player().pulsed_at);
    draw_burst(world, world.tuning().flare, world.player().flared_at);
    draw_health_bars(world);
    draw_rain(world.now(), view);
    hud_.draw(world, view);
  }
  const Scope scope{"submit"};
  batch_.flush();
}

void HordeView::draw_boundary(const Light& light) {
  constexpr int stones = 72;
  for (int stone = 0; stone < stones; ++stone) {
    const float angle = 2 * std::numbers::pi_v<float> * stone / stones;
    const glm::vec2 feet =
        glm::vec2{std::cos(angle), std::sin(angle)} * (world::World::clearing_radius + 10);
    const engine::Region frame = stone_.frame(stone);
    batch_.add(frame, standing(frame, feet, stone % 3 == 0), light.at(feet));
  }
}

void HordeView::draw_enemies(const world::World& world, Rect view, const Light& light) {
  constexpr float largest_sprite = 24;
  const world::Horde& horde = world.horde();
  const glm::vec2 player = world.player().position;
  // The grid culls, and its order, top row first, is the order that overlaps correctly.
  world.for_each_enemy_near(player, view.size / 2.0F + largest_sprite, [&](std::uint32_t enemy) {
    const glm::vec2 feet = horde.position(enemy);
    const unsigned own_tick = world.now() + enemy * 7;
    const engine::Region frame = enemy_sheets_[horde.kind[enemy]].frame_at_tick(own_tick);
    const bool flashing = world.now() - horde.hurt_at[enemy] < flash_ticks;
    batch_.add(frame, standing(frame, feet, feet.x > player.x),
               flashing ? flash_tint : light.at(feet));
  });
}

void HordeView::draw_player(const world::World& world) {
  const world::Player& player = world.player();
  const bool walking = player.walking && player.health > 0;
  const engine::Region frame = keeper_.frame_at_tick(walking ? world.now() : 0);
  const bool flashing = world.now() - player.hurt_at < flash_ticks;
  batch_.add(frame, standing(frame, player.position, player.faces_left),
             flashing ? flash_tint : Color{});
}

void HordeView::draw_burst(const world::World& world, const world::Burst& burst,
                           std::int32_t fired_at) {
  constexpr float ticks_to_spread = 16;
  const float remaining = 1 - static_cast<float>(world.now() - fired_at) / ticks_to_spread;
  if (remaining <= 0) return;
  const float diameter = 2 * burst.reach * (1 - 0.7F * remaining * remaining);
  const auto faded = [&](float channel) { return static_cast<std::uint8_t>(channel * remaining); };
  batch_.add(ring_.first_frame, Rect::around(world.player().position, {diameter, diameter}),
             {faded(255), faded(190), faded(90), 0});
}

void HordeView::draw_health_bars(const world::World& world) {
  constexpr int linger_ticks = 50;
  const world::Horde& horde = world.horde();
  const world::Tuning& tuning = world.tuning();
  // Only the lantern hurts, so the recently hurt are never far from it.
  const float reach = 1.5F * std::max(tuning.pulse.reach, tuning.flare.reach);
  world.for_each_enemy_near(world.player().position, {reach, reach}, [&](std::uint32_t enemy) {
    if (world.now() - horde.hurt_at[enemy] >= linger_ticks) return;
    const std::uint8_t kind = horde.kind[enemy];
    const glm::vec2 above_head{-5, 3 - enemy_sheets_[kind].first_frame.size.y};
    hud_.bar({horde.position(enemy) + above_head, {10, 1}},
             static_cast<float>(horde.health[enemy]) / tuning.enemies[kind].health, {226, 70, 78});
  });
}

void HordeView::draw_rain(std::int32_t tick, Rect view) {
  // Multiples of two irrational numbers scatter the drops evenly, with no state to keep.
  const auto wrapped = [](double value) { return static_cast<float>(value - std::floor(value)); };
  const glm::vec2 size{rain_.first_frame.size};
  for (int drop = 0; drop < settings_.rain_drops; ++drop) {
    const double fallen = tick * (0.016 + 0.001 * (drop % 9));
    const glm::vec2 where{wrapped(drop * 0.7548776662 - fallen * 0.19),
                          wrapped(drop * 0.5698402910 + fallen)};
    batch_.add(rain_.first_frame, Rect::around(view.corner + where * view.size, size),
               {70, 90, 130, 0});
  }
}

}  // namespace scenes
