#pragma once

#include <vector>

#include "game/scenes/draw/vista.hpp"
#include "game/scenes/scene.hpp"

namespace scenes {

class LevelSelect final : public Scene {
 public:
  explicit LevelSelect(std::size_t level_index = 0) : menu_{level_index} {}

  void load(Studio& studio) override;
  std::optional<Destination> update(const engine::Controls& controls) override;
  void draw(engine::Canvas canvas) override;
  std::uint64_t state_hash() const override;

 private:
  void draw_card(std::size_t index) const;

  Brush* brush_ = nullptr;
  std::vector<Place> places_;
  std::vector<Vista> vistas_;
  Menu menu_;
  std::int32_t tick_ = 0;
};

}  // namespace scenes
