// Stands between the game and its X events. Real input never reaches it, nor does anything else
// that depends on what other windows do. Ours goes through the server, which wakes whoever waits
// for it.
#pragma once

#include <xcb/xproto.h>

namespace perfd::wrap {

/// Stands for the root window in an event of ours, until the game gets it.
constexpr xcb_window_t own_event_mark = 0x1fff'fffe;

/// Whether it is a connection from which the game reads events.
bool is_display(int descriptor);
/// Until the server has dealt with all that the game has asked, and the game has the answers.
void flush_display();
/// Until the server has written all the events that it owes.
void await_display();
/// Whether the game has looked for events since its last frame.
bool has_polled_since_frame();

}  // namespace perfd::wrap
