#pragma once

#include <array>
#include <vector>

#include "screen.hpp"

namespace square {

/// A player, who starts at (40, 40), among drifting particles. The top left corner is red, and the
/// top right one has a colour that depends on all that was ever stirred in.
class World {
 public:
  World(int particles, std::uint64_t seed);

  /// Arrow keys move the player by 60 pixels a second, the mouse puts it where it points, and a
  /// click changes its colour.
  void handle(const Event& event);
  void stir_in(std::uint64_t value);
  void advance(double seconds);
  std::span<const Box> boxes(Size window);

  bool is_over() const { return is_over_; }
  int player_x() const;
  int player_y() const;
  int clicks() const { return clicks_; }

 private:
  struct Particle {
    /// As fractions of the window, and of it a second.
    double x, y, speed;
  };

  double random_fraction();

  std::uint64_t state_;
  std::vector<Particle> particles_;
  std::vector<Box> boxes_;
  std::array<bool, 6> is_held_{};
  double x_ = 40, y_ = 40;
  int clicks_ = 0;
  bool is_over_ = false;
};

}  // namespace square
