// What the game does that need not go the same way twice, for the day when two plays part.
#pragma once

#include <string>
#include <vector>

namespace perfd::wrap {

struct Touch {
  /// The last in which it happened.
  int frame;
  std::string what;
};

void touch(std::string what);

/// The game has started a process, or connected to one.
void note_asking_outside();
/// Whether it has since its last frame.
bool has_asked_outside();

/// The latest first. The other threads that have run since the last call are among them.
std::vector<Touch> latest_touches();

}  // namespace perfd::wrap
