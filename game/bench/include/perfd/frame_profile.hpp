// Shows a game its own scopes while it is being played, for a debug overlay:
//
//   if (overlay_is_open) profile.begin_frame();
//   update_and_draw();
//   if (overlay_is_open) profile.end_frame();
//   for (const perfd::bench::ScopeTime& scope : profile.scopes()) ...
//
// Only the constructor allocates.
#pragma once

#include <memory>
#include <vector>

#include "perfd/scope.hpp"

namespace perfd::bench {

struct ScopeTime {
  const char* name;
  /// How many scopes it is inside.
  int depth;
  int calls;
  /// Its children included.
  double ms;
};

class FrameProfile {
 public:
  FrameProfile();
  ~FrameProfile();

  /// Times this thread's scopes. Call both outside any scope, and not while a driver measures.
  void begin_frame();
  void end_frame();

  /// Those of the last ended frame. Each is followed by its children, slowest first.
  const std::vector<ScopeTime>& scopes() const { return scopes_; }

 private:
  void list_children(std::size_t parent, int depth);

  std::unique_ptr<detail::Profiler> profiler_;
  std::vector<std::size_t> slowest_first_;
  std::vector<ScopeTime> scopes_;
};

}  // namespace perfd::bench
