// The game's own keyboard and mouse, which only the scene's input or a person's hand moves.
#pragma once

#include <bitset>

#include <xcb/xproto.h>

namespace perfd::wrap {

struct Point {
  int x = 0, y = 0;

  bool operator==(const Point&) const = default;
};

struct Devices {
  /// The one that has the focus and the pointer. 0 before the first frame.
  xcb_window_t window = 0;
  Point pointer;
  std::bitset<256> keys, buttons;

  /// The held modifiers and buttons, as X gives them.
  unsigned state() const;
};

Devices devices();

/// Hands the game what is due at the start of a frame. Returns whether there was anything.
bool deliver_input(int frame);
bool is_more_input_to_come();
/// The game moves the pointer itself, and is told of it at once, as by a real server.
void warp_pointer(Point place);

}  // namespace perfd::wrap
