#include "game/scenes/level_select.hpp"

#include <algorithm>

#include "game/world/hasher.hpp"

namespace scenes {

using engine::Rect;

void LevelSelect::load(Studio& studio) {
  brush_ = &studio.brush;
  places_.clear();
  vistas_.clear();
  for (const char* name : level_names) {
    places_.push_back(load_place(studio.assets, name, studio.tuning));
    vistas_.emplace_back(studio, name);
  }
}

std::optional<Destination> LevelSelect::update(const engine::Controls& controls) {
  ++tick_;
  if (controls.was_pressed(engine::Button::back)) return {{Destination::title}};
  if (menu_.update(controls, places_.size())) return {{Destination::level, menu_.cursor}};
  return std::nullopt;
}

void LevelSelect::draw(engine::Canvas canvas) {
  const Rect screen = vistas_[menu_.cursor].draw(canvas, tick_);
  brush_->text("Choose a night", {0, -146}, {Ink::accent, 3});
  for (std::size_t index = 0; index < places_.size(); ++index) draw_card(index);
  brush_->text(places_[menu_.cursor].blurb, {0, 4});
  brush_->text("Space begins   Esc goes back", {0, screen.size.y / 2 - 10}, {Ink::faint});
}

void LevelSelect::draw_card(std::size_t index) const {
  constexpr glm::vec2 card{108, 98};
  const bool is_chosen = index == menu_.cursor;
  const glm::vec2 center{(card.x + 8) * (index - (places_.size() - 1) / 2.0F),
                         is_chosen ? -68 : -62};
  const world::Level& level = places_[index].level;
  brush_->panel(Rect::around(center, card), is_chosen ? Ink::accent : Ink::faint);
  brush_->text(places_[index].title, center + glm::vec2{0, 26},
               {is_chosen ? Ink::accent : Ink::text});
  const Label length{"Dawn in {}:{:02}", level.dawn_s / 60, level.dawn_s % 60};
  brush_->text(index == endless_level ? "No dawn" : std::string_view{length},
               center + glm::vec2{0, 38}, {Ink::faint});

  const glm::vec2 tiles{level.map[0].size(), level.map.size()};
  const float dot = std::min({2.0F, 96 / tiles.x, 56 / tiles.y});
  const Rect chart = Rect::around(center - glm::vec2{0, 14}, tiles * dot);
  brush_->fill(chart, places_[index].moonlight.faded(0.45F));
  for (std::size_t y = 0; y < level.map.size(); ++y) {
    for (std::size_t x = 0; x < level.map[y].size(); ++x) {
      if (level.map[y][x] == '.') continue;
      brush_->fill({chart.corner + glm::vec2{x, y} * dot, {dot, dot}}, brush_->color(Ink::faint));
    }
  }
}

std::uint64_t LevelSelect::state_hash() const {
  return world::Hasher{}.add(tick_, static_cast<int>(menu_.cursor)).hash();
}

}  // namespace scenes
