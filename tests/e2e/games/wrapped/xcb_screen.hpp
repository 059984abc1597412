#pragma once

#include <array>
#include <cstdlib>
#include <cstring>

#include <xcb/xcb.h>

#include "screen.hpp"

namespace square {

/// The window and its events, with no Xlib in between.
class XcbScreen : public Screen {
 public:
  explicit XcbScreen(const Options& options)
      : connection_{xcb_connect(nullptr, nullptr)}, size_{options.size} {
    require(xcb_connection_has_error(connection_) == 0, "no display");
    const xcb_screen_t* screen = xcb_setup_roots_iterator(xcb_get_setup(connection_)).data;
    const std::uint32_t events = XCB_EVENT_MASK_KEY_PRESS | XCB_EVENT_MASK_KEY_RELEASE |
                                 XCB_EVENT_MASK_BUTTON_PRESS | XCB_EVENT_MASK_BUTTON_RELEASE |
                                 XCB_EVENT_MASK_POINTER_MOTION | XCB_EVENT_MASK_STRUCTURE_NOTIFY;
    window_ = xcb_generate_id(connection_);
    xcb_create_window(connection_, XCB_COPY_FROM_PARENT, window_, screen->root, 0, 0, size_.width,
                      size_.height, 0, XCB_WINDOW_CLASS_INPUT_OUTPUT, screen->root_visual,
                      XCB_CW_EVENT_MASK, &events);

    // As the ICCCM lays them out: flags, four unused words, the least size, and the greatest.
    constexpr int has_least = 16, has_greatest = 32;
    using Hints = std::array<int, 18>;
    const auto [width, height] = size_;
    const Hints hints =
        options.resizable
            ? Hints{has_least, 0, 0, 0, 0, 16, 16}
            : Hints{has_least | has_greatest, 0, 0, 0, 0, width, height, width, height};
    set(XCB_ATOM_WM_NORMAL_HINTS, XCB_ATOM_WM_SIZE_HINTS, 32, hints.size(), hints.data());
    set(XCB_ATOM_WM_NAME, XCB_ATOM_STRING, 8, std::strlen("Square"), "Square");
    const xcb_atom_t delete_window = atom("WM_DELETE_WINDOW");
    set(atom("WM_PROTOCOLS"), XCB_ATOM_ATOM, 32, 1, &delete_window);
    xcb_map_window(connection_, window_);
    xcb_flush(connection_);
  }

  Size size() const override { return size_; }

  std::optional<Event> poll_event() override {
    const Owned<xcb_generic_event_t> event{xcb_poll_for_event(connection_), std::free};
    if (!event) return std::nullopt;
    return translate(*event);
  }

  Event wait_for_event() override {
    const Owned<xcb_generic_event_t> event{xcb_wait_for_event(connection_), std::free};
    return event ? translate(*event) : Event{Event::close};
  }

 protected:
  xcb_connection_t* connection_;
  xcb_window_t window_ = 0;

 private:
  template <typename Reply>
  using Owned = std::unique_ptr<Reply, void (*)(void*)>;

  xcb_atom_t atom(const char* name) const {
    const xcb_intern_atom_cookie_t asked = xcb_intern_atom(connection_, 0, std::strlen(name), name);
    return Owned<xcb_intern_atom_reply_t> {
      xcb_intern_atom_reply(connection_, asked, nullptr), std::free
    } -> atom;
  }

  void set(xcb_atom_t property, xcb_atom_t type, int bits, std::size_t count, const void* data) {
    xcb_change_property(connection_, XCB_PROP_MODE_REPLACE, window_, property, type, bits, count,
                        data);
  }

  /// By its place on the keyboard.
  static Key key_of(xcb_keycode_t code) {
    switch (code) {
      case 113:
        return Key::left;
      case 114:
        return Key::right;
      case 111:
        return Key::up;
      case 116:
        return Key::down;
      case 9:
        return Key::escape;
      default:
        return Key::other;
    }
  }

  Event translate(const xcb_generic_event_t& event) {
    // Keys, buttons and motion are laid out alike.
    const auto& input = reinterpret_cast<const xcb_key_press_event_t&>(event);
    const auto& change = reinterpret_cast<const xcb_configure_notify_event_t&>(event);
    switch (event.response_type & 0x7f) {
      case XCB_KEY_PRESS:
        return {Event::key_down, key_of(input.detail)};
      case XCB_KEY_RELEASE:
        return {Event::key_up, key_of(input.detail)};
      case XCB_BUTTON_PRESS:
        return {Event::click};
      case XCB_MOTION_NOTIFY:
        return {.kind = Event::move, .x = input.event_x, .y = input.event_y};
      case XCB_CLIENT_MESSAGE:
        return {Event::close};
      case XCB_CONFIGURE_NOTIFY:
        size_ = {change.width, change.height};
        return {};
      default:
        return {};
    }
  }

  Size size_;
};

}  // namespace square
