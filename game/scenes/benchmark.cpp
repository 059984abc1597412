#include "game/scenes/benchmark.hpp"

#include <stdexcept>

#include <fmt/core.h>

namespace scenes {

namespace bench = perfd::bench;

bench::Game Benchmark::describe() {
  const bench::Scene horde{
      .name = "horde",
      .ladder = true,
      .setup = [this](const bench::Setup& setup) { return set_up_horde(setup); },
      .update = [this] { world_->tick(world::autopilot(world_->now())); },
      .draw = [this] { view_->draw(*world_, screen_->canvas()); },
      .present = engine::Device::wait_until_idle,
      .state_hash = [this] { return world_->state_hash(); },
      .pixels = [this] { return pixels(); },
  };
  return {
      .name = "lanternfall",
      .renderer = engine::Device::renderer_name(),
      .scenes = {horde},
      .counters = {{"draw_calls", [this] { return device_.draw_calls(); }},
                   {"fragments", [this] { return static_cast<double>(device_.fragments()); }},
                   {"texture_kb", [this] { return view_->texture_bytes() / 1024.0; }}},
  };
}

bench::Size Benchmark::set_up_horde(const bench::Setup& setup) {
  if (setup.entities < 0 || setup.entities > max_enemies) {
    throw std::runtime_error{
        fmt::format("the horde takes up to {} enemies, not {}", max_enemies, setup.entities)};
  }
  Overrides overrides = setup.params;
  overrides.insert(overrides_.begin(), overrides_.end());
  const Settings settings = load_settings(assets_, overrides);

  screen_.emplace(glm::ivec2{setup.size.width, setup.size.height});
  world_.emplace(load_tuning(assets_),
                 world::WorldOptions{.enemies = static_cast<std::size_t>(setup.entities),
                                     .seed = setup.seed,
                                     .immortal = true});
  view_.emplace(device_, assets_, settings, world_->tuning());
  return setup.size;
}

bench::Image Benchmark::pixels() const {
  const engine::Image frame = screen_->canvas().read_pixels();
  bench::Image image{.size = {frame.size.x, frame.size.y}};
  image.rgb.reserve(3 * frame.pixels.size());
  for (const engine::Color pixel : frame.pixels) {
    image.rgb.insert(image.rgb.end(), {pixel.red, pixel.green, pixel.blue});
  }
  return image;
}

}  // namespace scenes
