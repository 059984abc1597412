// Where one frame ends and the next begins. The game is held there for as long as the driver likes.
#pragma once

#include <functional>

#include "game/bench/wrap/screen.hpp"

namespace perfd::wrap {

/// The game has asked to show a frame, and `show` does so. The screen must last for good.
void end_frame(Screen& screen, const std::function<void()>& show);

/// A game that only waits for input shows no frame, and would never reach the one that brings it.
/// So a tick of such waiting stands for a frame.
void note_lead_slept();

bool has_shown_frame();
/// The one under way. The first that the game shows is 0.
int frame_number();

}  // namespace perfd::wrap
