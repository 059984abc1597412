// What a game asks of the desktop. It is told of its own keyboard and mouse, and is given the real
// ones only while a person plays.
#include <X11/Xlib.h>

#include "game/bench/wrap/caller.hpp"
#include "game/bench/wrap/hook.hpp"
#include "game/bench/wrap/x11/hand.hpp"
#include "game/bench/wrap/x11/input.hpp"

namespace perfd::wrap {
namespace {

/// With no window, the place is relative. Returns whether the real pointer is to follow.
bool warp_to(Window window, Point place) {
  const Point origin = window == None ? devices().pointer : Point{};
  place = {origin.x + place.x, origin.y + place.y};
  warp_pointer(place);
  if (launch().is_played_by_hand) expect_warp(place);
  return launch().is_played_by_hand;
}

}  // namespace

HOOK(int, XQueryPointer, Display* display, Window window, Window* root, Window* child, int* root_x,
     int* root_y, int* x, int* y, unsigned* state) {
  if (!is_game(CALLER)) return real(display, window, root, child, root_x, root_y, x, y, state);
  const Devices now = devices();
  *root = DefaultRootWindow(display);
  *child = window == *root ? now.window : None;
  *root_x = *x = now.pointer.x;
  *root_y = *y = now.pointer.y;
  *state = now.state();
  return True;
}

HOOK(int, XQueryKeymap, Display* display, unsigned char* bytes) {
  if (!is_game(CALLER)) return real(display, bytes);
  const auto keys = devices().keys;
  std::fill_n(bytes, keys.size() / 8, 0);
  for (std::size_t key = 0; key < keys.size(); ++key) bytes[key / 8] |= keys[key] << key % 8;
  return True;
}

HOOK(int, XGetInputFocus, Display* display, Window* window, int* fallback) {
  if (!is_game(CALLER)) return real(display, window, fallback);
  *window = devices().window;
  *fallback = RevertToParent;
  return True;
}

HOOK(int, XWarpPointer, Display* display, Window from, Window to, int from_x, int from_y,
     unsigned width, unsigned height, int x, int y) {
  if (is_game(CALLER) && !warp_to(to, {x, y})) return True;
  return real(display, from, to, from_x, from_y, width, height, x, y);
}

HOOK(int, XIWarpPointer, Display* display, int device, Window from, Window to, double from_x,
     double from_y, unsigned width, unsigned height, double x, double y) {
  if (is_game(CALLER) && !warp_to(to, {static_cast<int>(x), static_cast<int>(y)})) return Success;
  return real(display, device, from, to, from_x, from_y, width, height, x, y);
}

// The game is told that it went well, so that it behaves the same whatever the desktop thinks.
#define HOOK_PRETEND(name, result, is_done_too)                                           \
  HOOK(int, name, Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, \
       Word j) {                                                                          \
    if (!is_game(CALLER)) return real(a, b, c, d, e, f, g, h, i, j);                      \
    if (is_done_too) real(a, b, c, d, e, f, g, h, i, j);                                  \
    return result;                                                                        \
  }
HOOK_PRETEND(XGrabPointer, GrabSuccess, launch().is_played_by_hand)
HOOK_PRETEND(XGrabKeyboard, GrabSuccess, launch().is_played_by_hand)
HOOK_PRETEND(XIGrabDevice, GrabSuccess, false)
HOOK_PRETEND(XSetInputFocus, True, false)
// A round must not change the monitor's mode or its colours, nor stop the keyboard's repeating.
HOOK_PRETEND(XRRSetCrtcConfig, Success, false)
HOOK_PRETEND(XRRSetScreenConfig, Success, false)
HOOK_PRETEND(XRRSetScreenConfigAndRate, Success, false)
HOOK_PRETEND(XRRSetScreenSize, Success, false)
HOOK_PRETEND(XRRSetCrtcGamma, Success, false)
HOOK_PRETEND(XF86VidModeSwitchToMode, True, false)
HOOK_PRETEND(XF86VidModeSetGammaRamp, True, false)
HOOK_PRETEND(XAutoRepeatOff, True, false)
// Refused XInput 2, toolkits fall back on the core events, which are the ones that we give.
HOOK_PRETEND(XISelectEvents, BadRequest, false)

}  // namespace perfd::wrap
