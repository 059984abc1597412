#include "game/scenes/draw/scenery.hpp"

#include <algorithm>
#include <cmath>

namespace scenes {

using engine::Rect;

float lightning(std::int32_t tick) {
  const auto flash = [&](int at, float ticks_to_fade) {
    const int age = tick % 810 - at;
    return age < 0 ? 0 : std::max(1 - static_cast<float>(age) / ticks_to_fade, 0.0F);
  };
  return std::max(0.5F * flash(500, 8), flash(524, 26));
}

float flicker(std::int32_t tick, float phase) {
  const float time = static_cast<float>(tick) + phase;
  return 1 + 0.018F * std::sin(time * 0.21F) + 0.012F * std::sin(time * 0.53F);
}

Scenery::Scenery(Studio& studio, const Place& place)
    : brush_{studio.brush},
      ground_{studio.assets.image(place.ground), {.repeats = true}},
      moonlight_{place.moonlight},
      fog_{place.fog} {
  const world::Terrain terrain{place.level.map};
  const auto add = [&](char letter, glm::vec2 center) {
    const PropKind& kind = *std::ranges::find(prop_kinds, letter, &PropKind::letter);
    pieces_.push_back({center + glm::vec2{0, 4}, &studio.sheets[kind.sheet], kind.light_radius});
  };
  for (const world::Prop& prop : terrain.props()) add(prop.letter, prop.center);
  const glm::ivec2 tiles = terrain.tiles();
  for (int y = -1; y <= tiles.y; ++y) {
    const bool is_end = y < 0 || y == tiles.y;
    for (int x = -1; x <= tiles.x; x += is_end ? 1 : tiles.x + 1)
      add('S', terrain.center_of({x, y}));
  }
  std::ranges::stable_sort(pieces_, {}, [](const Piece& piece) { return piece.feet.y; });
}

Shot Scenery::shot(Rect view, std::int32_t tick) const {
  const auto flashed = [&](float channel) {
    return static_cast<std::uint8_t>(channel + (230 - channel) * 0.7F * lightning(tick));
  };
  const engine::Color moon{flashed(moonlight_.red), flashed(moonlight_.green),
                           flashed(moonlight_.blue)};
  return {view, ground_, tick, moon, fog_};
}

void Scenery::draw_lights(Rect view, std::int32_t tick) const {
  for (const Piece& piece : pieces_) {
    if (piece.light_radius == 0 || !view.grown(piece.light_radius).contains(piece.feet)) continue;
    brush_.glow(piece.feet, piece.light_radius * flicker(tick, piece.feet.x),
                brush_.color(Ink::flame).as_light(0.7F));
  }
}

void Scenery::draw_glows(Rect view, std::int32_t tick) const {
  for (const Piece& piece : pieces_) {
    if (piece.light_radius == 0 || !view.grown(piece.light_radius).contains(piece.feet)) continue;
    const glm::vec2 flame = piece.feet + glm::vec2{0, 14 - piece.sheet->first_frame.size.y};
    brush_.glow(flame, 0.16F * piece.light_radius,
                brush_.color(Ink::flame).as_light(0.3F * std::pow(flicker(tick, flame.x), 6.0F)));
  }
}

std::size_t Scenery::draw_down_to(float y, std::size_t first, Rect view, std::int32_t tick) const {
  constexpr float tallest_prop = 64;
  for (; first < pieces_.size() && pieces_[first].feet.y <= y; ++first) {
    const auto& [feet, sheet, light_radius] = pieces_[first];
    if (!view.grown(tallest_prop).contains(feet)) continue;
    const auto variant = static_cast<unsigned>(first * 2654435761U >> 9U);
    const unsigned step = light_radius > 0 ? tick / sheet->ticks_per_frame : 0;
    brush_.stand(sheet->frame(variant + step), feet, false);
  }
  return first;
}

}  // namespace scenes
