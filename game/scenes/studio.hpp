#pragma once

#include <filesystem>
#include <future>
#include <memory>

#include "game/scenes/data/place.hpp"
#include "game/scenes/data/settings.hpp"
#include "game/scenes/draw/brush.hpp"
#include "game/scenes/draw/stage.hpp"

namespace scenes {

struct Sources {
  std::filesystem::path assets;
  std::filesystem::path mods;
  Overrides overrides;
};

/// What all scenes share: the files as they were when it was made, and the means to draw.
/// Reloading is making another.
struct Studio {
  /// Throws only if there is no assets folder, or an override is wrong.
  Studio(engine::Device& drawing_on, const Sources& sources);
  Studio(const Studio&) = delete;
  Studio& operator=(const Studio&) = delete;

  /// The actors of `looks` are the kinds of enemy, then the companions, then the keeper.
  std::size_t companion_actor(std::size_t index) const { return tuning.enemies.size() + index; }
  std::size_t keeper_actor() const { return companion_actor(tuning.companions.size()); }

  engine::Device& device;
  engine::Assets assets;
  const Settings settings;

 private:
  /// A worker bakes it while the members between here and the stage load.
  std::future<engine::NoiseTile> baking_;

 public:
  const world::Tuning tuning;
  const engine::SpriteSheets sheets;
  const engine::Sheet& icons;
  const std::unique_ptr<const Looks> looks;
  engine::SpriteBatch batch;
  Brush brush;
  Stage stage;
};

}  // namespace scenes
