#include "game/scenes/game.hpp"

#include "game/scenes/camp_visit.hpp"
#include "game/scenes/level_select.hpp"
#include "game/scenes/night.hpp"
#include "game/scenes/title.hpp"

namespace scenes {

Game::Game(engine::Device& device, Sources sources)
    : sources_{std::move(sources)}, studio_{std::make_unique<Studio>(device, sources_)} {}

void Game::go_to(Destination destination) {
  const std::size_t level = destination.level_index;
  switch (destination.kind) {
    case Destination::title:
      return show(std::make_unique<Title>());
    case Destination::level_select:
      return show(std::make_unique<LevelSelect>(level));
    case Destination::camp:
      return show(std::make_unique<CampVisit>());
    case Destination::level: {
      world::WorldOptions options{.inner_radius = 220};
      if (level == endless_level) options.endless = endless_enemies;
      return show(std::make_unique<Night>(level, options));
    }
    case Destination::quit:
      scene_.reset();
  }
}

void Game::show(std::unique_ptr<Scene> scene) {
  scene_ = std::move(scene);
  scene_->load(*studio_);
}

bool Game::update(const engine::Controls& controls) {
  if (notice_ticks_ > 0) --notice_ticks_;
  if (controls.was_pressed(engine::Button::reload)) reload();
  if (const std::optional<Destination> next = scene_->update(controls)) go_to(*next);
  return scene_ != nullptr;
}

void Game::draw(engine::Canvas canvas) {
  studio_->device.begin_frame();
  scene_->draw(canvas);
  if (notice_ticks_ > 0) {
    const engine::Rect screen = studio_->brush.begin_overlay(canvas);
    studio_->brush.text(notice_, {0, screen.size.y / 2 - 26}, {Ink::accent});
  }
  studio_->batch.flush();
}

void Game::reload() {
  notice_ticks_ = 3 * world::ticks_per_second;
  std::unique_ptr<Studio> fresh;
  try {
    fresh = std::make_unique<Studio>(studio_->device, sources_);
  } catch (const std::runtime_error& error) {
    studio_->assets.warn(std::string{"cannot reload: "} + error.what());
    notice_ = "Not reloaded; see the terminal";
    return;
  }
  scene_->load(*fresh);
  studio_ = std::move(fresh);
  notice_ =
      studio_->assets.warnings().empty() ? "Reloaded" : "Reloaded, with warnings in the terminal";
}

}  // namespace scenes
