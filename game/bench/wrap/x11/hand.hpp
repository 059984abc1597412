// A person at the game. What they do is held back until the next frame, and then takes the same way
// into the game as it will when it is replayed.
#pragma once

#include <vector>

#include <xcb/xproto.h>

#include "game/bench/wrap/x11/input.hpp"
#include "perfd/model/input.hpp"

namespace perfd::wrap {

/// A key, a button, a move or a crossing.
void hear_input(const xcb_key_press_event_t& event);
void hear_focus_lost(const xcb_focus_out_event_t& event);
/// Whether it offers the focus, or asks to close the window.
bool hear_window_manager(const xcb_client_message_event_t& event);
/// The real pointer is about to jump there, at the game's wish.
void expect_warp(Point place);
/// The real pointer's first move is reckoned from `pointer`.
void take_real_focus(xcb_window_t window, Point pointer);

/// What has been heard since the last frame, as it changes these devices.
std::vector<InputEvent> take_heard_input(int frame, Devices devices);
/// All that `take_heard_input` has given since the last call.
std::vector<InputEvent> take_played_input();
bool is_window_closed();

}  // namespace perfd::wrap
