#include "game/scenes/draw/effects.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <glm/common.hpp>

namespace scenes {
namespace {

using engine::Rect;
using world::Event;

struct Effect {
  Ink ink;
  int ticks;
  /// How bright its ring is, and the light that it throws.
  float ring, light;
  int sparks;
  /// Whether a streak joins it to whoever caused it.
  bool streak = false;
};

/// In the order of Event::Kind.
constexpr std::array<Effect, 10> effects{{
    {Ink::flame, 18, 0.3F, 0, 0},            // pulse
    {Ink::flame, 30, 0.6F, 0.6F, 40},        // flare
    {Ink::flame, 26, 0, 0, 4},               // burn
    {Ink::danger, 22, 0.7F, 0.5F, 18},       // slam
    {Ink::gem, 36, 0.5F, 0.4F, 24},          // level_up
    {Ink::text, 10, 0, 0, 3, true},          // shot
    {Ink::magic, 26, 0.7F, 0.6F, 16, true},  // blast
    {Ink::faint, 12, 0.6F, 0, 5},            // cleave
    {Ink::mend, 32, 0.35F, 0.3F, 10, true},  // mend
    {Ink::text, 8, 0, 0, 3},                 // bite
}};

/// Visits each event that is still to be seen, with how much of its life is left, from 1 to 0.
template <typename Visit>
void for_each_live(const world::World& world, Visit visit) {
  constexpr int longest = std::ranges::max(effects, {}, &Effect::ticks).ticks;
  world.events().for_each_since(world.now() - longest, [&](const Event& event, unsigned number) {
    const Effect& effect = effects[static_cast<std::size_t>(event.kind)];
    const float left = 1 - static_cast<float>(world.now() - event.at) / effect.ticks;
    if (left > 0) visit(event, effect, left, number);
  });
}

void draw_sparks(Brush& brush, const Event& event, const Effect& effect, float left,
                 unsigned number) {
  constexpr float golden_angle = 2.399963F;
  const float flown = 1 - left * left;
  const engine::Color color = brush.color(effect.ink).as_light(left);
  for (int spark = 0; spark < effect.sparks; ++spark) {
    const unsigned own = (number * 7 + spark) % 1000;
    const float angle = golden_angle * own;
    const float distance = std::max(event.reach, 11.0F) * (0.45F + 0.08F * (own * 5 % 8)) * flown;
    const glm::vec2 offset{std::cos(angle) * distance,
                           std::sin(angle) * distance - 3 - 9 * (1 - left)};
    brush.fill(Rect{event.center + offset}.grown(0.5F + 0.5F * left), color);
  }
}

void draw_streak(Brush& brush, const Event& event, const Effect& effect, float left) {
  constexpr int dots = 28;
  const glm::vec2 chest{0, -5};
  for (int dot = 0; dot < dots; ++dot) {
    const float along = static_cast<float>(dot) / dots;
    const float strength = along - 1.6F * (1 - left);
    if (strength <= 0) continue;
    brush.fill(Rect{glm::mix(event.origin, event.center, along) + chest}.grown(0.8F),
               brush.color(effect.ink).as_light(strength));
  }
}

}  // namespace

void draw_effect_lights(Brush& brush, const world::World& world) {
  for_each_live(world, [&](const Event& event, const Effect& effect, float left, unsigned) {
    if (effect.light == 0) return;
    brush.glow(event.center, 2.2F * event.reach,
               brush.color(effect.ink).as_light(effect.light * left));
  });
}

void draw_effect_glows(Brush& brush, const world::World& world) {
  for_each_live(world, [&](const Event& event, const Effect& effect, float left, unsigned number) {
    if (effect.ring > 0) {
      brush.ring(Rect{event.center}.grown(event.reach * (1 - 0.7F * left * left)),
                 brush.color(effect.ink).as_light(effect.ring * left));
    }
    if (effect.streak) draw_streak(brush, event, effect, left);
    draw_sparks(brush, event, effect, left, number);
  });

  // The outer ring is where a slam will land, and the inner one meets it when it does.
  const world::Tuning& tuning = world.tuning();
  for (const world::Slam& slam : world.slams()) {
    const float wound = 1 - static_cast<float>(slam.lands_at - world.now()) / tuning.wind_up_ticks;
    const engine::Color color = brush.color(Ink::danger).as_light(0.2F + 0.25F * wound);
    brush.ring(Rect{slam.center}.grown(tuning.slam.reach), color);
    brush.ring(Rect{slam.center}.grown(tuning.slam.reach * wound), color);
  }
}

}  // namespace scenes
