#pragma once

#include "perfd/driver/testbed.hpp"

namespace perfd {

/// What a game does when it is started with PERFD_BENCH=1.
struct FirstLook {
  bool greets = false;
  bool draws = false;
  /// Why the wrapper could not play it, if it could not.
  std::string trouble;
  /// Two kinds of that: it ran and showed nothing, or the wrapper could not get into it.
  bool stood_idle = false, is_out_of_reach = false;

  bool needs_wrapper() const { return draws && !greets; }
};

/// Plays the game under the wrapper for a few seconds, whatever its config says. That takes it past
/// a loading screen that comes before its greeting, and keeps it out of the user's home folder.
FirstLook take_first_look(const Build& build, Settings settings, const Testbed& testbed);

}  // namespace perfd
