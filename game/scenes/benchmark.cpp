#include "game/scenes/benchmark.hpp"

#include <stdexcept>

#include <fmt/core.h>

#include "game/scenes/camp_visit.hpp"
#include "game/scenes/level_select.hpp"
#include "game/scenes/night.hpp"
#include "game/scenes/title.hpp"
#include "game/world/pilot.hpp"

namespace scenes {
namespace {

namespace bench = perfd::bench;
using engine::Button;
using engine::Controls;

/// No waves, gems or level-ups, so that the number of enemies is all that varies.
std::unique_ptr<Scene> steady_horde(int enemies, std::uint32_t seed) {
  if (enemies < 0 || enemies > world::max_enemies) {
    throw std::runtime_error{
        fmt::format("the horde takes up to {} enemies, not {}", world::max_enemies, enemies)};
  }
  const world::WorldOptions options{.endless = enemies, .seed = seed, .steady = true};
  return std::make_unique<Night>(endless_level, options, [](const world::World& world) {
    return world::walk_a_ring(world.now());
  });
}

/// With the game's own seed, for which the solution is known to win.
std::unique_ptr<Scene> solved_level(std::size_t level) {
  const auto solve = [pilot = world::Pilot{}](const world::World& world) mutable {
    return pilot.steer(world);
  };
  return std::make_unique<Night>(level, world::WorldOptions{}, solve);
}

auto press_every(std::int32_t period, Button button) {
  return [=](std::int32_t tick) {
    return tick % period == 0 ? Controls::pressing(button) : Controls{};
  };
}

}  // namespace

std::vector<Benchmark::Script> Benchmark::scripts() {
  using bench::Setup;
  constexpr std::int32_t opening = Iris::ticks_each_way;
  const auto crowd = [](const Setup& setup) { return steady_horde(500, setup.seed); };
  const auto pause = [](std::int32_t tick) {
    return tick == -1 ? Controls::pressing(Button::back) : Controls{};
  };
  std::vector<Script> all{
      {.name = "horde",
       .make_scene = [](const Setup& setup) { return steady_horde(setup.entities, setup.seed); },
       .lead_in = opening},
      {"title", [](const Setup&) { return std::make_unique<Title>(); }},
      {"level_select", [](const Setup&) { return std::make_unique<LevelSelect>(); },
       press_every(90, Button::right)},
      {"camp", [](const Setup& setup) { return std::make_unique<CampVisit>(setup.seed); },
       press_every(150, Button::confirm)},
      {"pause", crowd, pause, 2 * opening},
      {"iris", crowd, press_every(2 * opening, Button::restart), opening},
  };
  for (std::size_t level = 0; level < endless_level; ++level) {
    all.push_back({level_names[level], [level](const Setup&) { return solved_level(level); }});
  }
  return all;
}

bench::Game Benchmark::describe() {
  bench::Game game{
      .name = "lanternfall",
      .renderer = engine::Device::renderer_name(),
      .counters = {{"draw_calls", [this] { return device_.draw_calls(); }},
                   {"fragments", [this] { return static_cast<double>(device_.fragments()); }},
                   {"texture_kb", [] { return engine::Texture::total_bytes() / 1024.0; }}},
  };
  const auto present = [this] {
    screen_.present();
    engine::Device::wait_until_idle();
  };
  for (const Script& script : scripts()) {
    game.scenes.push_back({
        .name = script.name,
        .ladder = script.name == "horde",
        .setup = [this, script](const bench::Setup& setup) { return set_up(script, setup); },
        .update = [this, controls = script.controls] { game_->update(controls(tick_++)); },
        .draw = [this] { draw(); },
        .present = present,
        .state_hash = [this] { return game_->scene().state_hash(); },
        .pixels = [this] { return pixels(); },
    });
  }
  return game;
}

bench::Size Benchmark::set_up(const Script& script, const bench::Setup& setup) {
  Sources sources = sources_;
  for (const auto& [name, value] : setup.params) sources.overrides[name] = value;
  screen_.resize({setup.size.width, setup.size.height});
  game_.emplace(device_, sources);
  game_->show(script.make_scene(setup));
  for (tick_ = -script.lead_in; tick_ < 0; ++tick_) game_->update(script.controls(tick_));
  return {screen_.canvas().size.x, screen_.canvas().size.y};
}

void Benchmark::draw() {
  device_.begin_counting();
  game_->draw(screen_.canvas());
  engine::Device::end_counting();
}

bench::Image Benchmark::pixels() {
  // What a window's back buffer holds after a swap is undefined.
  draw();
  const engine::Image frame = screen_.canvas().read_pixels();
  bench::Image image{.size = {frame.size.x, frame.size.y}};
  image.rgb.reserve(3 * frame.pixels.size());
  for (const engine::Color pixel : frame.pixels) {
    image.rgb.insert(image.rgb.end(), {pixel.red, pixel.green, pixel.blue});
  }
  return image;
}

}  // namespace scenes
