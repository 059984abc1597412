#include "game/bench/wrap/x11/input.hpp"

#include <cstdio>
#include <deque>
#include <utility>

#include "game/bench/wrap/caller.hpp"
#include "game/bench/wrap/time/stopwatch.hpp"
#include "game/bench/wrap/time/virtual_clock.hpp"
#include "game/bench/wrap/x11/connection.hpp"
#include "game/bench/wrap/x11/events.hpp"
#include "game/bench/wrap/x11/hand.hpp"
#include "game/bench/wrap/x11/windows.hpp"

namespace perfd::wrap {
namespace {

/// The launcher has read the scene's file, and left its events as they lie in memory.
std::deque<InputEvent> load_script() {
  std::deque<InputEvent> events;
  std::FILE* const file = std::fopen(launch().input, "rbe");
  if (file == nullptr) return events;
  for (InputEvent event; std::fread(&event, sizeof event, 1, file) == 1;) events.push_back(event);
  std::fclose(file);
  return events;
}

class Seat {
 public:
  Devices devices() {
    const std::scoped_lock lock{mutex_};
    return devices_;
  }

  bool has_more() {
    const std::scoped_lock lock{mutex_};
    return !script_.empty();
  }

  bool deliver(int frame) {
    const std::scoped_lock lock{mutex_};
    const bool has_moved_in = has_new_window() && move_in();
    std::vector<InputEvent> due;
    if (launch().is_played_by_hand) due = take_heard_input(frame, devices_);
    for (; !script_.empty() && script_.front().frame <= frame; script_.pop_front())
      due.push_back(script_.front());
    if (due.empty() && !has_moved_in) return false;
    // The window that had the focus may have been only a splash screen.
    if (!has_moved_in) move_in();
    for (const InputEvent& event : due) apply(event);
    if (devices_.window != 0) await_display();
    return true;
  }

  void warp(Point place) {
    const std::scoped_lock lock{mutex_};
    if (std::exchange(devices_.pointer, place) == place || devices_.window == 0) return;
    send_move();
    await_display();
  }

 private:
  /// Whether the game has another main window than it had.
  bool move_in() {
    const xcb_window_t window = find_main_window();
    if (window == 0 || std::exchange(devices_.window, window) == window) return false;
    fit_window(window);
    // In a corner, it would scroll a strategy game's map.
    const auto [width, height] = size_of_window(window);
    if (devices_.pointer == Point{}) devices_.pointer = {width / 2, height / 2};
    if (launch().is_played_by_hand) take_real_focus(window, devices_.pointer);
    // The frame of a window is the one to get the focus, even if its inside listens too.
    const xcb_key_press_event_t focus{XCB_FOCUS_IN, XCB_NOTIFY_DETAIL_NONLINEAR, 0, window};
    TELL(xcb_send_event, false, window, 0, reinterpret_cast<const char*>(&focus));
    send(XCB_ENTER_NOTIFY, XCB_NOTIFY_DETAIL_NONLINEAR, XCB_EVENT_MASK_ENTER_WINDOW);
    return true;
  }

  void apply(const InputEvent& event) {
    const auto code = static_cast<std::uint8_t>(event.code);
    switch (event.kind) {
      case InputKind::key_down:
        send(XCB_KEY_PRESS, code, XCB_EVENT_MASK_KEY_PRESS);
        devices_.keys.set(code);
        break;
      case InputKind::key_up:
        send(XCB_KEY_RELEASE, code, XCB_EVENT_MASK_KEY_RELEASE);
        devices_.keys.reset(code);
        break;
      case InputKind::button_down:
        send(XCB_BUTTON_PRESS, code, XCB_EVENT_MASK_BUTTON_PRESS);
        devices_.buttons.set(code);
        break;
      case InputKind::button_up:
        send(XCB_BUTTON_RELEASE, code, XCB_EVENT_MASK_BUTTON_RELEASE);
        devices_.buttons.reset(code);
        break;
      case InputKind::move:
        devices_.pointer = {event.x, event.y};
        send_move();
        break;
    }
  }

  void send_move() {
    const unsigned held =
        devices_.state() & (XCB_BUTTON_MASK_1 | XCB_BUTTON_MASK_2 | XCB_BUTTON_MASK_3);
    // X gives a button the same bit in a state as in the mask for moves with it held.
    send(XCB_MOTION_NOTIFY, 0,
         XCB_EVENT_MASK_POINTER_MOTION | (held != 0 ? XCB_EVENT_MASK_BUTTON_MOTION | held : 0));
  }

  void send(std::uint8_t type, std::uint8_t detail, std::uint32_t mask) {
    const xcb_window_t window = listener_in(devices_.window, mask);
    if (window == 0) return;
    // Toolkits take a release and a press at about the same time for a key's repeating.
    constexpr xcb_timestamp_t least_gap_ms = 25;
    const auto now_ms = static_cast<xcb_timestamp_t>(virtual_now() / std::chrono::milliseconds{1});
    const bool is_again = type == XCB_KEY_PRESS && detail == last_released_;
    time_ = std::max(now_ms + 1, time_ + (is_again ? least_gap_ms : 0));
    last_released_ = type == XCB_KEY_RELEASE ? detail : 0;

    const auto x = static_cast<std::int16_t>(devices_.pointer.x);
    const auto y = static_cast<std::int16_t>(devices_.pointer.y);
    xcb_key_press_event_t event{type,
                                detail,
                                0,
                                time_,
                                own_event_mark,
                                window,
                                XCB_NONE,
                                x,
                                y,
                                x,
                                y,
                                static_cast<std::uint16_t>(devices_.state()),
                                true};
    if (type == XCB_ENTER_NOTIFY) {
      auto& crossing = reinterpret_cast<xcb_enter_notify_event_t&>(event);
      crossing.mode = XCB_NOTIFY_MODE_NORMAL;
      crossing.same_screen_focus = 3;
    }
    // With no mask, it goes to the window's owner and to nobody else.
    TELL(xcb_send_event, false, window, 0, reinterpret_cast<const char*>(&event));
  }

  std::mutex mutex_;
  Devices devices_;
  std::deque<InputEvent> script_ = load_script();
  xcb_timestamp_t time_ = 0;
  std::uint8_t last_released_ = 0;
};

Seat& seat() {
  static auto& only = *new Seat;
  return only;
}

}  // namespace

unsigned Devices::state() const {
  struct Modifier {
    int left_key, right_key;
    unsigned bit;
  };
  unsigned bits = 0;
  for (const auto& [left_key, right_key, bit] : {Modifier{50, 62, XCB_MOD_MASK_SHIFT},
                                                 {37, 105, XCB_MOD_MASK_CONTROL},
                                                 {64, 108, XCB_MOD_MASK_1},
                                                 {133, 134, XCB_MOD_MASK_4}}) {
    if (keys[left_key] || keys[right_key]) bits |= bit;
  }
  for (unsigned button = 1; button <= 5; ++button) {
    if (buttons[button]) bits |= XCB_BUTTON_MASK_1 << (button - 1);
  }
  return bits;
}

Devices devices() {
  return seat().devices();
}

bool deliver_input(int frame) {
  return seat().deliver(frame);
}

bool is_more_input_to_come() {
  return launch().is_played_by_hand || seat().has_more();
}

void warp_pointer(Point place) {
  const OffClock sending;
  const SystemWork ours;
  seat().warp(place);
}

}  // namespace perfd::wrap
