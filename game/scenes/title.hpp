#pragma once

#include "game/scenes/draw/vista.hpp"
#include "game/scenes/scene.hpp"

namespace scenes {

class Title final : public Scene {
 public:
  void load(Studio& studio) override;
  std::optional<Destination> update(const engine::Controls& controls) override;
  void draw(engine::Canvas canvas) override;
  std::uint64_t state_hash() const override;

 private:
  Brush* brush_ = nullptr;
  std::optional<Vista> vista_;
  Menu menu_;
  std::int32_t tick_ = 0;
};

}  // namespace scenes
