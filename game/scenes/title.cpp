#include "game/scenes/title.hpp"

#include <array>
#include <utility>

#include "game/scenes/draw/scenery.hpp"
#include "game/world/hasher.hpp"

namespace scenes {
namespace {

constexpr std::array<std::string_view, 3> title_items{"Play", "Visit the camp", "Quit"};
constexpr std::array title_destinations{Destination::level_select, Destination::camp,
                                        Destination::quit};

}  // namespace

void Title::load(Studio& studio) {
  brush_ = &studio.brush;
  vista_.emplace(studio, "title");
}

std::optional<Destination> Title::update(const engine::Controls& controls) {
  ++tick_;
  // Only the second press quits: a gamepad's Start is the first thing that its player tries.
  const std::size_t quit = title_items.size() - 1;
  if (controls.was_pressed(engine::Button::back) && std::exchange(menu_.cursor, quit) == quit) {
    return {{Destination::quit}};
  }
  if (menu_.update(controls, title_items.size())) return {{title_destinations[menu_.cursor]}};
  return std::nullopt;
}

void Title::draw(engine::Canvas canvas) {
  const engine::Rect screen = vista_->draw(canvas, tick_);
  for (const float x : {-150.0F, -75.0F, 0.0F, 75.0F, 150.0F}) {
    brush_->glow({x, -104}, 90 * flicker(tick_, x), brush_->color(Ink::flame).as_light(0.14F));
  }
  brush_->text("Lanternfall", {3, -102}, {Ink::accent, 6});
  brush_->text("Keep the light until dawn", {0, -66});
  brush_->menu(title_items, menu_.cursor, {0, -14});
  brush_->text("WASD walk   Space flare   Esc pause   R restart   F1 profile",
               {0, screen.size.y / 2 - 10}, {Ink::faint});
}

std::uint64_t Title::state_hash() const {
  return world::Hasher{}.add(tick_, static_cast<int>(menu_.cursor)).hash();
}

}  // namespace scenes
