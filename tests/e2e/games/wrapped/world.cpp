#include "world.hpp"

#include <algorithm>
#include <cmath>

namespace square {

World::World(int particles, std::uint64_t seed) : state_{seed} {
  for (int made = 0; made < particles; ++made)
    particles_.push_back({random_fraction(), random_fraction(), 0.5 + random_fraction()});
  boxes_.reserve(particles_.size() + 3);
}

void World::handle(const Event& event) {
  switch (event.kind) {
    case Event::key_down:
    case Event::key_up:
      is_held_.at(static_cast<std::size_t>(event.key)) = event.kind == Event::key_down;
      is_over_ |= event.key == Key::escape;
      break;
    case Event::click:
      ++clicks_;
      break;
    case Event::move:
      x_ = event.x;
      y_ = event.y;
      break;
    case Event::close:
      is_over_ = true;
      break;
    case Event::other:
      break;
  }
}

void World::stir_in(std::uint64_t value) {
  state_ = (state_ ^ value) * 6364136223846793005U + 1442695040888963407U;
  state_ ^= state_ >> 32U;
}

void World::advance(double seconds) {
  const auto held = [&](Key key) { return is_held_.at(static_cast<std::size_t>(key)) ? 1 : 0; };
  x_ += 60 * seconds * (held(Key::right) - held(Key::left));
  y_ += 60 * seconds * (held(Key::down) - held(Key::up));
  for (Particle& particle : particles_) {
    particle.y += particle.speed * seconds;
    if (particle.y >= 1) particle = {random_fraction(), 0, particle.speed};
  }
  // So that the picture shows the least wobble of the clock.
  stir_in(std::llround(seconds * 1e9));
}

std::span<const Box> World::boxes(Size window) {
  const auto add = [&](int x, int y, int side, Colour colour) {
    boxes_.push_back({std::clamp(x, 0, window.width - side), std::clamp(y, 0, window.height - side),
                      side, side, colour});
  };
  const auto byte = [&](unsigned index) { return static_cast<std::uint8_t>(state_ >> 8 * index); };
  constexpr std::array<Colour, 3> player_colours{{{255, 255, 255}, {0, 255, 0}, {255, 0, 255}}};

  boxes_.clear();
  for (const Particle& particle : particles_) {
    add(static_cast<int>(particle.x * window.width), static_cast<int>(particle.y * window.height),
        2, {255, 200, 0});
  }
  add(0, 0, 8, {255, 0, 0});
  add(window.width, 0, 8, {byte(0), byte(1), byte(2)});
  add(player_x(), player_y(), 8, player_colours.at(clicks_ % player_colours.size()));
  return boxes_;
}

int World::player_x() const {
  return static_cast<int>(std::lround(x_));
}

int World::player_y() const {
  return static_cast<int>(std::lround(y_));
}

double World::random_fraction() {
  stir_in(1);
  return static_cast<double>(state_ % 1000) / 1000;
}

}  // namespace square
