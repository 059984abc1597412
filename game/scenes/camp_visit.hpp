#pragma once

#include "game/scenes/draw/scenery.hpp"
#include "game/scenes/draw/worker_painter.hpp"
#include "game/scenes/scene.hpp"
#include "game/world/camp.hpp"

namespace scenes {

/// The workers' camp, where the player can pick a worker out and cheer them on.
class CampVisit final : public Scene, private Subject {
 public:
  explicit CampVisit(std::uint32_t seed = 1) : camp_{seed} {}

  void load(Studio& studio) override;
  std::optional<Destination> update(const engine::Controls& controls) override;
  void draw(engine::Canvas canvas) override;
  std::uint64_t state_hash() const override { return camp_.state_hash(); }

 private:
  void draw_lights(engine::Rect view) override { scenery_->draw_lights(view, camp_.now()); }
  void draw_bodies(engine::Rect view) override;
  void draw_glows(engine::Rect view) override;
  void draw_worker(std::size_t index, engine::Rect view);

  Studio* studio_ = nullptr;
  std::optional<Scenery> scenery_;
  std::optional<WorkerPainter> painter_;
  world::Camp camp_;
  Menu selection_;
};

}  // namespace scenes
