#include "game/scenes/night.hpp"

#include <array>

#include "game/scenes/draw/hud.hpp"
#include "game/scenes/reference/live_pause.hpp"
#include "perfd/scope.hpp"

namespace scenes {
namespace {

using engine::Button;
using world::Outcome;

constexpr std::array<std::string_view, 3> pause_items{"Resume", "Restart", "Leave"};
constexpr std::array<std::string_view, 2> won_items{"Next night", "Leave"};
constexpr std::array<std::string_view, 2> lost_items{"Relight it", "Leave"};

}  // namespace

void Night::load(Studio& studio) {
  studio_ = &studio;
  const Settings& settings = studio.settings;
  const Place place = load_place(studio.assets, level_names.at(level_index_), studio.tuning);
  const bool same_rules = world_ && world_->tuning() == studio.tuning &&
                          world_->level() == place.level &&
                          options_.split_horde == settings.split_horde &&
                          options_.grid_tactics == settings.grid_tactics;
  if (!same_rules) {
    options_.split_horde = settings.split_horde;
    options_.grid_tactics = settings.grid_tactics;
    world_.emplace(studio.tuning, place.level, options_);
  }
  view_.emplace(studio, place, *world_);
  enter(same_rules ? mode_ : Mode::playing);
}

void Night::enter(Mode mode) {
  mode_ = mode;
  ticks_in_mode_ = 0;
  menu_ = {};
  flare_is_armed_ = false;
  pause_.reset();
  if (mode != Mode::paused) return;
  if (studio_->settings.still_pause) {
    pause_ = std::make_unique<StillPause>();
  } else {
    pause_ = std::make_unique<reference::LivePause>();
  }
}

std::optional<Destination> Night::update(const engine::Controls& controls) {
  ++ticks_in_mode_;
  if (controls.was_pressed(Button::restart)) iris_.close();
  if (iris_.tick()) {
    world_->restart();
    enter(Mode::playing);
  }
  if (iris_.is_closing()) return std::nullopt;
  if (mode_ == Mode::paused) return update_pause(controls);
  if (mode_ == Mode::over) return update_ending(controls);

  if (controls.was_pressed(Button::back)) {
    enter(Mode::paused);
  } else if (autopilot_) {
    play(autopilot_(*world_));
  } else if (mode_ == Mode::playing) {
    flare_is_armed_ |= !controls.is_down(Button::confirm);
    play({controls.direction(), flare_is_armed_ && controls.is_down(Button::confirm)});
  } else if (menu_is_ready() && menu_.update(controls, world_->growth().offers().size())) {
    play({.choice = menu_.cursor});
  }
  return std::nullopt;
}

void Night::play(const world::Input& input) {
  world_->tick(input);
  if (world_->outcome() != Outcome::undecided) {
    enter(Mode::over);
  } else if (!world_->growth().offers().empty()) {
    enter(Mode::choosing);
  } else if (mode_ != Mode::playing) {
    enter(Mode::playing);
  }
}

std::optional<Destination> Night::update_pause(const engine::Controls& controls) {
  const bool confirmed = menu_.update(controls, pause_items.size());
  if (controls.was_pressed(Button::back) || (confirmed && menu_.cursor == 0)) {
    enter(world_->growth().offers().empty() ? Mode::playing : Mode::choosing);
  } else if (confirmed && menu_.cursor == 1) {
    iris_.close();
  } else if (confirmed) {
    return {{Destination::level_select, level_index_}};
  }
  return std::nullopt;
}

std::optional<Destination> Night::update_ending(const engine::Controls& controls) {
  if (!menu_is_ready()) return std::nullopt;
  const bool confirmed = menu_.update(controls, won_items.size());
  if (controls.was_pressed(Button::back) || (confirmed && menu_.cursor == 1)) {
    return {{Destination::level_select, level_index_}};
  }
  if (confirmed && world_->outcome() == Outcome::won)
    return {{Destination::level, level_index_ + 1}};
  if (confirmed || autopilot_) iris_.close();
  return std::nullopt;
}

void Night::draw(engine::Canvas canvas) {
  Brush& brush = studio_->brush;
  if (mode_ == Mode::paused) {
    pause_->draw(studio_->device, [this](engine::Canvas target) { draw_world(target); }, canvas);
  } else {
    draw_world(canvas);
  }

  const perfd::bench::Scope scope{"hud"};
  const engine::Rect screen = brush.begin_overlay(canvas);
  if (mode_ == Mode::paused) {
    brush.text("Paused", {0, -60}, {.scale = 4});
    brush.menu(pause_items, menu_.cursor, {0, -4});
  } else {
    draw_hud(brush, *world_, screen);
  }
  // An autopilot chooses at once, so the cards would only flash.
  if (mode_ == Mode::choosing && !autopilot_)
    draw_offers(*studio_, world_->growth(), menu_.cursor, screen);
  if (mode_ == Mode::over) draw_ending(screen);
  studio_->batch.flush();
  iris_.draw(studio_->device, canvas);
}

void Night::draw_world(engine::Canvas canvas) {
  view_->draw(canvas);
  Brush& brush = studio_->brush;
  brush.rain(brush.begin_overlay(canvas), world_->now(), studio_->settings.rain_drops);
  // Otherwise the rain shares the HUD's draw call.
  if (mode_ == Mode::paused) studio_->batch.flush();
}

void Night::draw_ending(engine::Rect screen) const {
  Brush& brush = studio_->brush;
  const bool won = world_->outcome() == Outcome::won;
  brush.fill(screen, brush.color(Ink::panel).faded(won ? 0.35F : 0.6F));
  brush.text(won ? "Dawn breaks" : "The lantern has fallen", {0, -76},
             {won ? Ink::accent : Ink::danger, 3});
  brush.text(Label{"{} burnt, level {}", world_->player().kills, world_->growth().level()},
             {0, -50});
  if (menu_is_ready()) brush.menu(won ? won_items : lost_items, menu_.cursor, {0, 56});
}

}  // namespace scenes
