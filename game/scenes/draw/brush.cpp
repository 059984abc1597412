#include "game/scenes/draw/brush.hpp"

#include <algorithm>
#include <cmath>

#include <glm/common.hpp>

#include "game/scenes/draw/stage.hpp"

namespace scenes {

using engine::Color;
using engine::Rect;

Brush::Brush(engine::SpriteBatch& batch, const engine::SpriteSheets& sheets, const Looks& looks)
    : batch_{batch},
      looks_{looks},
      font_{sheets["font"]},
      white_{sheets["white"].first_frame},
      glow_{sheets["glow"].first_frame},
      ring_{sheets["ring"].first_frame},
      rain_{sheets["rain"].first_frame} {}

Rect Brush::begin_overlay(engine::Canvas canvas) {
  const Rect screen = Rect::around({0, 0}, view_size(canvas));
  canvas.bind();
  batch_.begin(screen);
  return screen;
}

void Brush::fill(Rect place, Color color) {
  add_unlit(white_, place, color);
}

void Brush::panel(Rect place, Ink border) {
  fill(place, color(Ink::panel).faded(0.88F));
  for (const float far : {0.0F, 1.0F}) {
    const glm::vec2 inset = far * (place.size - 1.0F);
    fill({{place.corner.x, place.corner.y + inset.y}, {place.size.x, 1}}, color(border));
    fill({{place.corner.x + inset.x, place.corner.y}, {1, place.size.y}}, color(border));
  }
}

void Brush::bar(Rect place, float fraction, Ink ink, float opacity) {
  fill(place.grown(1), color(Ink::panel).faded(0.85F * opacity));
  place.size.x *= std::clamp(fraction, 0.0F, 1.0F);
  fill(place, color(ink).faded(opacity));
}

void Brush::glow(glm::vec2 center, float radius, Color color) {
  add_unlit(glow_, Rect{center}.grown(radius), color);
}

void Brush::ring(Rect place, Color color) {
  add_unlit(ring_, place, color);
}

void Brush::rain(Rect view, std::int32_t tick, int drops) {
  // Multiples of two irrational numbers scatter the drops evenly, with no state to keep.
  const auto wrapped = [](double value) { return static_cast<float>(value - std::floor(value)); };
  const Color streak = color(Ink::rain).as_light();
  for (int drop = 0; drop < drops; ++drop) {
    const double fallen = tick * (5.8 + 0.36 * (drop % 9));
    const glm::vec2 where{wrapped(drop * 0.7548776662 - fallen / 3 / view.size.x),
                          wrapped(drop * 0.5698402910 + fallen / view.size.y)};
    add_unlit(rain_, Rect::around(view.corner + where * view.size, rain_.size), streak);
  }
}

void Brush::text(std::string_view line, glm::vec2 anchor, TextStyle style) {
  const glm::vec2 glyph = glm::vec2{font_.first_frame.size} * style.scale;
  const float share_left = 0.5F * static_cast<float>(style.align);
  Rect place{glm::floor(anchor - glyph * glm::vec2{share_left * line.size(), 0.5F}), glyph};
  const Color ink = color(style.ink);
  for (const unsigned char letter : line) {
    // The font runs from the space to the underscore.
    const int capital = letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter;
    if (capital != ' ') {
      const engine::Region region =
          font_.frame((capital > ' ' && capital <= '_' ? capital : '?') - ' ');
      add_unlit(region, {place.corner + std::ceil(style.scale / 2), glyph}, {0, 0, 0});
      add_unlit(region, place, ink);
    }
    place.corner.x += glyph.x;
  }
}

void Brush::menu(std::span<const std::string_view> items, std::size_t chosen, glm::vec2 first) {
  constexpr float line_height = 22;
  for (std::size_t index = 0; index < items.size(); ++index) {
    const glm::vec2 anchor{first.x, first.y + line_height * index};
    if (index == chosen) {
      text(Label{"> {} <", items[index]}, anchor, {Ink::accent, 2});
    } else {
      text(items[index], anchor, {Ink::faint, 2});
    }
  }
}

}  // namespace scenes
