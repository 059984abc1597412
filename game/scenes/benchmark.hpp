#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "game/engine/screen.hpp"
#include "game/scenes/game.hpp"
#include "perfd/bench.hpp"

namespace scenes {

/// Lanternfall as the benchmark API sees it: each of its scenes, played by a script.
class Benchmark {
 public:
  /// A suite's `params` are switches too, and win over those of `sources`.
  Benchmark(engine::Screen& screen, Sources sources)
      : screen_{screen}, sources_{std::move(sources)} {}

  /// Its callbacks refer to this object.
  perfd::bench::Game describe();

 private:
  struct Script {
    std::string name;
    std::function<std::unique_ptr<Scene>(const perfd::bench::Setup&)> make_scene;
    /// What is pressed in a tick. The ticks of the lead-in are negative.
    std::function<engine::Controls(std::int32_t tick)> controls = [](std::int32_t) {
      return engine::Controls{};
    };
    /// Ticks that are played while loading.
    std::int32_t lead_in = 0;
  };

  static std::vector<Script> scripts();
  perfd::bench::Size set_up(const Script& script, const perfd::bench::Setup& setup);
  void draw();
  perfd::bench::Image pixels();

  engine::Screen& screen_;
  Sources sources_;
  engine::Device device_;
  std::optional<Game> game_;
  std::int32_t tick_ = 0;
};

}  // namespace scenes
