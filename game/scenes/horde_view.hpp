#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "game/engine/device.hpp"
#include "game/engine/screen_pass.hpp"
#include "game/engine/sprite_batch.hpp"
#include "game/engine/sprite_sheets.hpp"
#include "game/scenes/ground.hpp"
#include "game/scenes/hud.hpp"
#include "game/scenes/settings.hpp"
#include "game/world/world.hpp"

namespace scenes {

/// Draws a World: the ground in one call, and everything that stands on it in one more.
/// Play and the benchmark share it, so what is measured is what is played.
class HordeView {
 public:
  /// Prints a warning for each piece of art that it had to do without.
  HordeView(engine::Device& device, const std::filesystem::path& assets, const Settings& settings,
            const world::Tuning& tuning);

  /// One whole frame. It allocates only when the canvas changes size.
  void draw(const world::World& world, engine::Canvas canvas);
  std::size_t texture_bytes() const;

 private:
  void draw_scene(const world::World& world, engine::Canvas canvas);
  void draw_boundary(const Light& light);
  void draw_enemies(const world::World& world, engine::Rect view, const Light& light);
  void draw_player(const world::World& world);
  void draw_burst(const world::World& world, const world::Burst& burst, std::int32_t fired_at);
  void draw_health_bars(const world::World& world);
  void draw_rain(std::int32_t tick, engine::Rect view);

  engine::Device& device_;
  Settings settings_;
  std::vector<std::string> warnings_;
  Ground ground_;
  engine::SpriteSheets sheets_;
  /// Looked up once, so that a frame never touches a name.
  std::vector<engine::Sheet> enemy_sheets_;
  engine::Sheet keeper_, stone_, ring_, rain_;
  engine::SpriteBatch batch_;
  Hud hud_;
  engine::ScreenPass resolve_ = engine::ScreenPass::resolve();
  std::optional<engine::RenderTarget> supersampled_;
};

}  // namespace scenes
