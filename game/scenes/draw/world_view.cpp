#include "game/scenes/draw/world_view.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "game/scenes/draw/effects.hpp"
#include "game/scenes/draw/health_bars.hpp"
#include "perfd/scope.hpp"

namespace scenes {
namespace {

using engine::Color;
using engine::Rect;
using perfd::bench::Scope;

constexpr float largest_sprite = 32;
constexpr int flash_ticks = 5;
constexpr int swing_ticks = 16;
constexpr int large_gem_xp = 4;

Pose pose_of(const world::Walker& walker, std::int32_t ticks_since_strike) {
  if (ticks_since_strike < swing_ticks) return Pose::attack;
  return walker.walking ? Pose::walk : Pose::idle;
}

}  // namespace

WorldView::WorldView(Studio& studio, const Place& place, const world::World& world)
    : studio_{studio},
      brush_{studio.brush},
      world_{world},
      scenery_{studio, place},
      gem_{studio.sheets["gem"]} {}

void WorldView::draw(engine::Canvas canvas) {
  const world::Player& keeper = world_.player();
  Shot shot = scenery_.shot(Rect::around(keeper.position, view_size(canvas)), world_.now());
  shot.moonlight = sky(shot.moonlight);
  shot.lantern = keeper.position;
  shot.lantern_radius = keeper.health == 0 ? 40 : (100 + 1.3F * world_.powers().pulse.reach);
  shot.lantern_radius *= flicker(world_.now());
  studio_.stage.draw(shot, *this, canvas);
}

Color WorldView::sky(Color moonlight) const {
  constexpr std::int32_t sunrise_ticks = 12 * world::ticks_per_second;
  const std::int32_t ticks_left =
      std::min(world_.ticks_to_dawn().value_or(sunrise_ticks), sunrise_ticks);
  const float night = static_cast<float>(ticks_left) / sunrise_ticks;
  const auto mix = [&](float moon, float sun) {
    return static_cast<std::uint8_t>(sun + (moon - sun) * night);
  };
  return {mix(moonlight.red, 235), mix(moonlight.green, 190), mix(moonlight.blue, 175)};
}

/// The grid culls, and its order, top row first, is the order that overlaps correctly.
template <typename Visit>
void WorldView::for_each_enemy_in(Rect view, Visit visit) const {
  const world::Horde& horde = world_.horde();
  horde.grid().for_each_near(view.center(), view.size / 2.0F + largest_sprite,
                             [&](world::Slot slot) {
                               const world::Enemy& enemy = horde.at(slot);
                               if (enemy.health > 0) visit(enemy, horde.grid().position(slot));
                             });
}

void WorldView::draw_lights(Rect view) {
  scenery_.draw_lights(view, world_.now());
  draw_effect_lights(brush_, world_);
}

void WorldView::draw_bodies(Rect view) {
  {
    const Scope scope{"characters"};
    for (const world::Gem& gem : world_.gems()) {
      if (!view.grown(largest_sprite).contains(gem.position)) continue;
      brush_.stand(gem_.frame(gem.xp < large_gem_xp ? 0 : 1), gem.position, false);
    }
    draw_figures(view);
  }
  const Scope scope{"overlays"};
  if (studio_.settings.layers) {
    for_each_enemy_in(view,
                      [&](const world::Enemy& enemy, glm::vec2 feet) { draw_bar(enemy, feet); });
  }
  // Over everything, so that no crowd can hide them.
  draw_keeper();
}

void WorldView::draw_glows(Rect view) {
  scenery_.draw_glows(view, world_.now());
  for (const world::Gem& gem : world_.gems()) {
    if (!view.grown(largest_sprite).contains(gem.position)) continue;
    const float twinkle = 0.22F + 0.07F * std::sin(0.1F * world_.now() + gem.position.x);
    brush_.glow(gem.position, gem.xp < large_gem_xp ? 6 : 10,
                brush_.color(Ink::gem).as_light(twinkle));
  }
  if (const world::Player& keeper = world_.player(); keeper.health > 0) {
    const glm::vec2 lantern = keeper.position + glm::vec2{keeper.faces_left ? -6 : 6, -4};
    brush_.glow(lantern, 7, brush_.color(Ink::flame).as_light(0.5F));
  }
  draw_effect_glows(brush_, world_);
}

/// Merges three lists that each run from top to bottom: enemies, companions and props.
void WorldView::draw_figures(Rect view) {
  const std::span<const world::Companion> party = world_.companions();
  std::array<std::size_t, world::Party::max_size> indexes{};
  std::iota(indexes.begin(), indexes.end(), 0);
  std::span<std::size_t> waiting = std::span{indexes}.first(party.size());
  const auto depth = [&](std::size_t index) { return party[index].position.y; };
  std::ranges::make_heap(waiting, std::greater{}, depth);

  std::size_t next_piece = 0;
  const auto draw_down_to = [&](float y) {
    while (!waiting.empty() && depth(waiting.front()) <= y) {
      next_piece = scenery_.draw_down_to(depth(waiting.front()), next_piece, view, world_.now());
      draw_companion(waiting.front());
      std::ranges::pop_heap(waiting, std::greater{}, depth);
      waiting = waiting.first(waiting.size() - 1);
    }
    next_piece = scenery_.draw_down_to(y, next_piece, view, world_.now());
  };
  for_each_enemy_in(view, [&](const world::Enemy& enemy, glm::vec2 feet) {
    draw_down_to(feet.y);
    draw_enemy(enemy, feet);
    if (!studio_.settings.layers) draw_bar(enemy, feet);
  });
  draw_down_to(INFINITY);
}

void WorldView::draw_enemy(const world::Enemy& enemy, glm::vec2 feet) {
  const std::int32_t now = world_.now();
  const bool winds_up = is_winding_up(enemy, world_.tuning(), now);
  const Pose pose = winds_up || now - enemy.attacked_at < swing_ticks ? Pose::attack : Pose::walk;
  engine::SpriteStyle style;
  if (winds_up) style.emitted = brush_.color(Ink::danger).faded(now / 6 % 2 == 0 ? 0.5F : 0.2F);
  if (now - enemy.hurt_at < flash_ticks) style.emitted = {130, 110, 90, 160};
  brush_.stand(studio_.looks->frame(enemy.kind, pose, now + enemy.serial * 7), feet,
               feet.x > world_.player().position.x, style);
}

void WorldView::draw_bar(const world::Enemy& enemy, glm::vec2 feet) {
  const Settings& settings = studio_.settings;
  const glm::vec2 from_keeper = feet - world_.player().position;
  const float opacity = settings.selective_bars ? bar_opacity(enemy, from_keeper, world_.tuning(),
                                                              world_.now(), settings.bars)
                                                : 1;
  if (opacity == 0) return;
  const glm::vec2 size{studio_.looks->frame(enemy.kind, Pose::walk, 0).size};
  brush_.bar(Rect::around({feet.x, feet.y + 3 - size.y}, {size.x - 6, 1}),
             static_cast<float>(enemy.health) / world_.tuning().enemies[enemy.kind].health,
             Ink::health, opacity);
}

void WorldView::draw_companion(std::size_t index) {
  const world::Companion& companion = world_.companions()[index];
  const Pose pose = pose_of(companion, world_.now() - companion.struck_at);
  brush_.stand(studio_.looks->frame(studio_.companion_actor(index), pose, world_.now() + 5 * index),
               companion.position, companion.faces_left, {.emitted = {0, 0, 0, 150}});
}

void WorldView::draw_keeper() {
  const world::Player& keeper = world_.player();
  const Pose pose = pose_of(keeper, world_.now() - keeper.flared_at);
  const bool flashes = world_.now() - keeper.hurt_at < flash_ticks && keeper.health > 0;
  const Color emitted = flashes ? brush_.color(Ink::danger) : Color{0, 0, 0, 200};
  brush_.stand(studio_.looks->frame(studio_.keeper_actor(), pose, world_.now()), keeper.position,
               keeper.faces_left, {.emitted = emitted});
}

}  // namespace scenes
