// Which process is the game. Every process of its command loads the wrapper, and only one that
// draws may be touched. But a game reads the clock long before it draws. So a program's first start
// only leaves a mark at its first frame, the driver starts it again, and the mark is then found.
#pragma once

#include <atomic>
#include <string>

namespace perfd::wrap {

/// What the launcher asks for. perfd/process/wrap/ sets the variables.
struct Launch {
  int width = 0, height = 0, seed = 0;
  bool is_played_by_hand = false;
  /// The name of the socket on which the driver listens, and then paths. They live as long as the
  /// process.
  const char* driver = "";
  const char* marks = "";
  const char* input = "";
  const char* home = "";

  bool has_driver() const { return *driver != '\0'; }
};

const Launch& launch();

enum class Role { undecided, bystander, game };
inline constinit std::atomic<Role> role = Role::undecided;
Role decide_role();

/// Whether this process gets the virtual clock, and all the rest.
inline bool is_wrapped() {
  const Role known = role.load(std::memory_order_relaxed);
  return (known == Role::undecided ? decide_role() : known) == Role::game;
}

/// Leaves the mark.
void mark_as_drawing();

std::string program_name();

}  // namespace perfd::wrap
