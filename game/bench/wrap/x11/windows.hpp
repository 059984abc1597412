// The game's windows. In a round, no window manager sees them, and we do what little of its job is
// needed, so that a game plays the same on a desktop as on a bare display.
#pragma once

#include <cstdint>

#include <xcb/xproto.h>

#include "game/bench/wrap/screen.hpp"

namespace perfd::wrap {

/// Whether the game has ever mapped one.
bool has_any_window();
bool is_game_window(unsigned long drawable);
Extent size_of_window(xcb_window_t window);

/// Looks for the largest that is on show. 0 if there is none.
xcb_window_t find_main_window();
/// Whether one has been shown since the last call.
bool has_new_window();
/// To the case's size, if the window says that it may be resized.
void fit_window(xcb_window_t window);

/// The innermost of the window and those that fill it, that has asked for any of these events. Or
/// 0.
xcb_window_t listener_in(xcb_window_t window, std::uint32_t event_mask);

}  // namespace perfd::wrap
