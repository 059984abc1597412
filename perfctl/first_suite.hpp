#pragma once

#include <string>

#include "perfd/driver/testbed.hpp"

namespace perfd::cli {

struct FirstSuite {
  /// What the game calls itself. It may be empty.
  std::string game_name;
  Suite suite;
  /// How many to play, to learn the machine's noise.
  std::size_t rounds = 6;
  /// Those that the game has, and the suite does not.
  std::vector<std::string> other_scenes;
};

/// Tries each scene briefly, and picks the rungs and the frames that fit a round. A wrapped game's
/// size is the one that it draws at when it is offered `size`. No `scenes` leaves them to the game.
FirstSuite fit_suite(const Build& build, Size size, const std::vector<std::string>& scenes,
                     const Testbed& testbed);

}  // namespace perfd::cli
