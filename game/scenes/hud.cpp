#include "game/scenes/hud.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

namespace scenes {

void Hud::draw(const world::World& world, engine::Rect view) {
  const world::Player& player = world.player();
  const world::Tuning& tuning = world.tuning();
  const float health = static_cast<float>(player.health) / tuning.player_health;
  const float charge =
      static_cast<float>(world.now() - player.flared_at) / tuning.flare.cooldown_ticks;
  bar({view.corner + glm::vec2{10, 10}, {100, 6}}, health, {226, 70, 78});
  bar({view.corner + glm::vec2{10, 20}, {100, 3}}, charge,
      charge >= 1 ? engine::Color{255, 214, 110} : engine::Color{150, 110, 60});

  std::array<char, 32> score{};
  const auto written = fmt::format_to_n(score.data(), score.size(), "{} BURNT", player.kills);
  const glm::vec2 center = view.corner + view.size / 2.0F;
  centered_text({score.data(), written.out}, {center.x, view.corner.y + 16}, 2);

  if (player.health == 0) {
    batch_.add(white_, view, {0, 0, 6, 150});
    centered_text("THE LANTERN HAS FALLEN", center - glm::vec2{0, 40}, 4);
    centered_text("SPACE TO RELIGHT IT", center + glm::vec2{0, 40}, 2);
  }
}

void Hud::bar(engine::Rect place, float fraction, engine::Color color) {
  batch_.add(white_, {place.corner - 1.0F, place.size + 2.0F}, {8, 8, 16, 220});
  place.size.x *= std::clamp(fraction, 0.0F, 1.0F);
  batch_.add(white_, place, color);
}

void Hud::centered_text(std::string_view text, glm::vec2 center, float scale) {
  const glm::vec2 glyph = glm::vec2{font_.first_frame.size} * scale;
  engine::Rect place{center - glm::vec2{glyph.x * text.size(), glyph.y} / 2.0F, glyph};
  for (const char letter : text) {
    const engine::Region region = font_.frame(letter - ' ');
    batch_.add(region, {place.corner + scale / 2, glyph}, {0, 0, 0});
    batch_.add(region, place, {255, 232, 180});
    place.corner.x += glyph.x;
  }
}

}  // namespace scenes
