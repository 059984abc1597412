#pragma once

#include "game/scenes/draw/scenery.hpp"
#include "game/world/world.hpp"

namespace scenes {

/// Draws a World. Play and the benchmark share it, so what is measured is what is played.
class WorldView final : private Subject {
 public:
  /// The world must have the studio's tuning.
  WorldView(Studio& studio, const Place& place, const world::World& world);

  /// With the keeper at the centre.
  void draw(engine::Canvas canvas);

 private:
  void draw_lights(engine::Rect view) override;
  void draw_bodies(engine::Rect view) override;
  void draw_glows(engine::Rect view) override;

  template <typename Visit>
  void for_each_enemy_in(engine::Rect view, Visit visit) const;
  void draw_figures(engine::Rect view);
  void draw_enemy(const world::Enemy& enemy, glm::vec2 feet);
  void draw_bar(const world::Enemy& enemy, glm::vec2 feet);
  void draw_companion(std::size_t index);
  void draw_keeper();
  engine::Color sky(engine::Color moonlight) const;

  Studio& studio_;
  Brush& brush_;
  const world::World& world_;
  Scenery scenery_;
  const engine::Sheet& gem_;
};

}  // namespace scenes
