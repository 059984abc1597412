#pragma once

#include <cstdint>

#include "game/engine/sprite_batch.hpp"
#include "game/engine/sprite_cache.hpp"
#include "game/scenes/draw/worker_art.hpp"

namespace scenes {

/// Draws outlined workers: as one sprite each from a cache, or else live, as 175 shapes.
class WorkerPainter {
 public:
  WorkerPainter(engine::Device& device, engine::SpriteBatch& batch);

  /// Until this is called, every worker is drawn live.
  void prerender();
  /// `flash` is added to every channel.
  void draw(WorkerPose pose, engine::Rect view, glm::vec2 feet, bool faces_left,
            std::uint8_t flash);

  engine::SpriteCache& cache() { return cache_; }

 private:
  void draw_live(WorkerPose pose, engine::Rect view, glm::vec2 feet, bool faces_left,
                 std::uint8_t flash);

  engine::SpriteBatch& batch_;
  engine::ShapePainter shapes_;
  engine::SpriteCache cache_;
};

}  // namespace scenes
