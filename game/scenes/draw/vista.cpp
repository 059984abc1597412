#include "game/scenes/draw/vista.hpp"

#include "game/scenes/data/backdrop_file.hpp"
#include "game/scenes/draw/scenery.hpp"
#include "perfd/scope.hpp"

namespace scenes {

Vista::Vista(Studio& studio, const std::string& backdrop)
    : studio_{studio},
      backdrop_{load_backdrop(studio.assets, backdrop, studio.settings.packed_backdrops)} {}

engine::Rect Vista::draw(engine::Canvas canvas, std::int32_t tick) const {
  constexpr float walking_pace = 0.5F;
  constexpr float road_y = 146;
  {
    const perfd::bench::Scope scope{"backdrop"};
    // A mod's rearmost layer may have holes.
    canvas.clear({0, 0, 0});
    const engine::Rect view = engine::Rect::around({walking_pace * tick, 0}, view_size(canvas));
    backdrop_->draw(studio_.device, canvas, view);
  }

  Brush& brush = studio_.brush;
  const engine::Rect screen = brush.begin_overlay(canvas);
  if (lightning(tick) > 0)
    brush.fill(screen, brush.color(Ink::rain).as_light(0.6F * lightning(tick)));
  const glm::vec2 keeper{50, road_y};
  const glm::vec2 lantern = keeper + glm::vec2{6, -4};
  brush.glow(lantern, 96 * flicker(tick), brush.color(Ink::flame).as_light(0.4F));
  for (std::size_t index = 0; index < studio_.tuning.companions.size(); ++index) {
    const auto dimmed = static_cast<std::uint8_t>(235 - 18 * index);
    brush.stand(studio_.looks->frame(studio_.companion_actor(index), Pose::walk, tick + 9 * index),
                keeper - glm::vec2{22 * (index + 1), 0}, false, {.tint = {dimmed, dimmed, 235}});
  }
  brush.stand(studio_.looks->frame(studio_.keeper_actor(), Pose::walk, tick), keeper, false);
  brush.glow(lantern, 10, brush.color(Ink::flame).as_light(0.7F));
  brush.rain(screen, tick, studio_.settings.rain_drops);
  return screen;
}

}  // namespace scenes
