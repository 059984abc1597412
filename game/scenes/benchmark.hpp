#pragma once

#include <filesystem>
#include <optional>

#include "game/engine/device.hpp"
#include "game/engine/texture.hpp"
#include "game/scenes/horde_view.hpp"
#include "game/scenes/settings.hpp"
#include "game/world/world.hpp"
#include "perfd/bench.hpp"

namespace scenes {

constexpr int max_enemies = 100'000;

/// Lanternfall as the benchmark API sees it, drawing off screen in the current OpenGL context.
class Benchmark {
 public:
  /// A suite's `params` are switches too, and win over `overrides`.
  Benchmark(std::filesystem::path assets, Overrides overrides)
      : assets_{std::move(assets)}, overrides_{std::move(overrides)} {}

  /// Its callbacks refer to this object.
  perfd::bench::Game describe();

 private:
  perfd::bench::Size set_up_horde(const perfd::bench::Setup& setup);
  perfd::bench::Image pixels() const;

  std::filesystem::path assets_;
  Overrides overrides_;
  engine::Device device_;
  std::optional<engine::RenderTarget> screen_;
  std::optional<world::World> world_;
  std::optional<HordeView> view_;
};

}  // namespace scenes
