// Tells the game's calls from those of the system beneath it: graphics drivers, X and sound
// servers' libraries. The system keeps the real clock, and its work is not counted as the game's.
#pragma once

#include "game/bench/wrap/program.hpp"
#include "game/bench/wrap/thread.hpp"

namespace perfd::wrap {

/// Empty for the program itself, and null for generated code.
const char* library_at(const void* address);
bool is_wrapper_code(const void* address);
/// The wrapper's own counts too.
bool is_system_code(const void* address);
/// Looks past the C and C++ libraries, for whoever is behind the current call.
bool is_called_by_system();

inline bool is_game(const void* caller) {
  return is_wrapped() && this_thread.system_depth == 0 && !is_system_code(caller);
}

/// While it lives, whatever this thread calls is the system's doing.
class SystemWork {
 public:
  SystemWork() { ++this_thread.system_depth; }
  ~SystemWork() { --this_thread.system_depth; }
  SystemWork(const SystemWork&) = delete;
  SystemWork& operator=(const SystemWork&) = delete;
};

}  // namespace perfd::wrap
