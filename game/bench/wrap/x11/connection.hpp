// The wrapper's own connection to the game's display. Xlib is built on xcb, so xcb is loaded in any
// game that has a window.
#pragma once

#include <cstdlib>
#include <memory>

#include <xcb/xcb.h>

#include "game/bench/wrap/hook.hpp"

namespace perfd::wrap {

struct Free {
  void operator()(void* block) const { std::free(block); }
};

inline xcb_connection_t* own_connection() {
  static xcb_connection_t* const connection = REAL(xcb_connect)(nullptr, nullptr);
  return connection;
}

template <typename Reply, typename Cookie>
std::unique_ptr<Reply, Free> await_reply(xcb_connection_t* connection, Cookie cookie,
                                         Reply* (*read)(xcb_connection_t*, Cookie,
                                                        xcb_generic_error_t**)) {
  xcb_generic_error_t* error = nullptr;
  std::unique_ptr<Reply, Free> reply{read(connection, cookie, &error)};
  std::free(error);
  return reply;
}

/// Returns once the server has dealt with all that was sent.
inline void round_trip(xcb_connection_t* connection) {
  await_reply(connection, REAL(xcb_get_input_focus)(connection), REAL(xcb_get_input_focus_reply));
}

}  // namespace perfd::wrap

/// A request and its reply, which is null after an error.
#define ASK(request, ...) \
  await_reply(own_connection(), REAL(request)(own_connection(), __VA_ARGS__), REAL(request##_reply))
#define TELL(request, ...) REAL(request)(own_connection(), __VA_ARGS__)
