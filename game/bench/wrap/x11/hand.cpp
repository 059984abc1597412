#include "game/bench/wrap/x11/hand.hpp"

#include <mutex>
#include <optional>
#include <string_view>
#include <utility>

#include "game/bench/wrap/x11/connection.hpp"

namespace perfd::wrap {
namespace {

struct Hand {
  std::mutex mutex;
  /// A move is by how far, since the game may have warped its pointer before it gets it.
  std::vector<InputEvent> heard;
  std::vector<InputEvent> played;
  Point pointer;
  std::optional<Point> warping_to;
  xcb_timestamp_t released_at = 0;
  bool has_lost_focus = false, is_closed = false;

  void move_to(Point place) {
    const Point before = std::exchange(pointer, place);
    if (warping_to == place) return warping_to.reset();
    if (place == before) return;
    // A mouse may report a thousand times a second, and once a frame is enough.
    if (heard.empty() || heard.back().kind != InputKind::move) heard.emplace_back();
    heard.back().x += place.x - before.x;
    heard.back().y += place.y - before.y;
  }

  void press(const xcb_key_press_event_t& event) {
    // A key that repeats is released and pressed at one time.
    const InputEvent release{0, InputKind::key_up, event.detail};
    if (!heard.empty() && heard.back() == release && released_at == event.time) {
      heard.pop_back();
    } else {
      heard.push_back({0, InputKind::key_down, event.detail});
    }
  }
};

Hand& hand() {
  static auto& only = *new Hand;
  return only;
}

xcb_atom_t atom(std::string_view name) {
  const auto reply = ASK(xcb_intern_atom, false, name.size(), name.data());
  return reply ? reply->atom : xcb_atom_t{XCB_NONE};
}

/// Whether it changes anything.
bool apply_to(Devices& devices, InputEvent& event) {
  if (event.kind == InputKind::move) {
    const Point before = devices.pointer;
    devices.pointer = {event.x += before.x, event.y += before.y};
    return devices.pointer != before;
  }
  const bool is_key = event.kind == InputKind::key_down || event.kind == InputKind::key_up;
  const bool is_down = event.kind == InputKind::key_down || event.kind == InputKind::button_down;
  auto held = (is_key ? devices.keys : devices.buttons)[event.code];
  if (held == is_down) return false;
  held = is_down;
  return true;
}

}  // namespace

void hear_input(const xcb_key_press_event_t& event) {
  Hand& person = hand();
  const std::scoped_lock lock{person.mutex};
  switch (const int type = event.response_type & 0x7f) {
    case XCB_KEY_PRESS:
      return person.press(event);
    case XCB_KEY_RELEASE:
      person.released_at = event.time;
      return person.heard.push_back({0, InputKind::key_up, event.detail});
    case XCB_BUTTON_PRESS:
    case XCB_BUTTON_RELEASE:
      person.move_to({event.event_x, event.event_y});
      return person.heard.push_back(
          {0, type == XCB_BUTTON_PRESS ? InputKind::button_down : InputKind::button_up,
           event.detail});
    case XCB_MOTION_NOTIFY:
      return person.move_to({event.event_x, event.event_y});
    default:
      return;
  }
}

void hear_focus_lost(const xcb_focus_out_event_t& event) {
  const bool has_left =
      event.mode != XCB_NOTIFY_MODE_GRAB && event.mode != XCB_NOTIFY_MODE_UNGRAB &&
      event.detail != XCB_NOTIFY_DETAIL_INFERIOR && event.detail != XCB_NOTIFY_DETAIL_POINTER;
  const std::scoped_lock lock{hand().mutex};
  hand().has_lost_focus |= has_left;
}

bool hear_window_manager(const xcb_client_message_event_t& event) {
  static const xcb_atom_t closing = atom("WM_DELETE_WINDOW"), focusing = atom("WM_TAKE_FOCUS");
  const xcb_atom_t message = event.format == 32 ? event.data.data32[0] : xcb_atom_t{XCB_NONE};
  const std::scoped_lock lock{hand().mutex};
  hand().is_closed |= message == closing;
  return message == closing || message == focusing;
}

void expect_warp(Point place) {
  const std::scoped_lock lock{hand().mutex};
  if (hand().pointer != place) hand().warping_to = place;
}

void take_real_focus(xcb_window_t window, Point pointer) {
  // With no window manager, nobody else would give it.
  TELL(xcb_set_input_focus, XCB_INPUT_FOCUS_POINTER_ROOT, window, XCB_CURRENT_TIME);
  const std::scoped_lock lock{hand().mutex};
  std::erase_if(hand().heard, [](const InputEvent& one) { return one.kind == InputKind::move; });
  hand().pointer = pointer;
}

std::vector<InputEvent> take_heard_input(int frame, Devices devices) {
  Hand& person = hand();
  const std::scoped_lock lock{person.mutex};
  // Another window will hear of their release.
  const bool releases_all = std::exchange(person.has_lost_focus, false);
  for (int key = 0; releases_all && key < static_cast<int>(devices.keys.size()); ++key)
    person.heard.push_back({0, InputKind::key_up, key});

  std::vector<InputEvent> events;
  for (InputEvent& event : std::exchange(person.heard, {})) {
    event.frame = frame;
    if (apply_to(devices, event)) events.push_back(event);
  }
  person.played.insert(person.played.end(), events.begin(), events.end());
  return events;
}

std::vector<InputEvent> take_played_input() {
  const std::scoped_lock lock{hand().mutex};
  return std::exchange(hand().played, {});
}

bool is_window_closed() {
  const std::scoped_lock lock{hand().mutex};
  return hand().is_closed;
}

}  // namespace perfd::wrap
