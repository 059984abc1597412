#pragma once

#include <cstdint>
#include <memory>

#include "game/engine/blur.hpp"
#include "game/engine/noise.hpp"
#include "game/engine/sprite_batch.hpp"
#include "game/scenes/data/settings.hpp"

namespace scenes {

/// How much of the world a canvas shows: 360 units from top to bottom, or more if it would
/// otherwise be under 480 wide. So a window's size changes only the number of pixels.
glm::vec2 view_size(engine::Canvas canvas);

struct Shot {
  engine::Rect view;
  const engine::Texture& ground;
  std::int32_t tick = 0;
  engine::Color moonlight;
  float fog = 0;
  glm::vec2 lantern{0, 0};
  float lantern_radius = 170;
};

/// Whatever stands on the stage. Each call adds sprites to the batch.
class Subject {
 public:
  virtual ~Subject() = default;

  /// They brighten what is around them.
  virtual void draw_lights(engine::Rect view) = 0;
  virtual void draw_bodies(engine::Rect view) = 0;
  /// They shine by themselves, and bloom.
  virtual void draw_glows(engine::Rect view) = 0;
};

/// Draws a subject in the night storm, by way of four pictures:
///
///   lightmap   half the canvas's size   moon, clouds, rain, lantern and lights; fog as alpha
///   scene      render_scale times it    the ground and the bodies, unlit
///   emissive   the canvas's size        the glows
///   bloom      a quarter of it or less  the glows, blurred
///
/// It allocates only when the canvas changes size.
class Stage {
 public:
  Stage(engine::Device& device, engine::SpriteBatch& batch, const Settings& settings,
        std::unique_ptr<engine::Noise> noise);

  void draw(const Shot& shot, Subject& subject, engine::Canvas canvas);

 private:
  void draw_lightmap(const Shot& shot, Subject& subject, glm::ivec2 size);
  void draw_scene(const Shot& shot, Subject& subject, glm::ivec2 size);
  void draw_emissive(const Shot& shot, Subject& subject, glm::ivec2 size);
  const engine::Texture& blur_emissive(const Shot& shot, glm::ivec2 canvas_size);
  void compose(const engine::Texture& bloom, engine::Canvas canvas);

  engine::Device& device_;
  engine::SpriteBatch& batch_;
  int scene_scale_;
  int emissive_scale_;
  std::unique_ptr<engine::Noise> noise_;
  engine::ScreenPass storm_, ground_, composite_;
  engine::ScratchTarget lightmap_{engine::smooth};
  engine::ScratchTarget scene_;
  engine::ScratchTarget emissive_{engine::smooth};
  engine::Blur blur_;
};

}  // namespace scenes
