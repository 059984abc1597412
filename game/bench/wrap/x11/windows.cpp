#include "game/bench/wrap/x11/windows.hpp"

#include <array>
#include <optional>
#include <set>
#include <span>
#include <utility>

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <unistd.h>

#include "game/bench/wrap/caller.hpp"
#include "game/bench/wrap/x11/connection.hpp"

namespace perfd::wrap {
namespace {

struct Windows {
  std::mutex mutex;
  /// All that the game has mapped, and those of them that are children of the root.
  std::set<xcb_window_t> mapped, top_levels;
  /// As they were when they were mapped. Going to full screen lifts a window's limits.
  std::set<xcb_window_t> resizable;
  bool has_new = false;
};

Windows& windows() {
  static auto& known = *new Windows;
  return known;
}

/// WM_NORMAL_HINTS, as the ICCCM lays it out.
struct SizeHints {
  std::uint32_t flags;
  std::array<int, 4> obsolete;
  Extent least, most;
  std::array<int, 9> others;
};

std::optional<SizeHints> size_hints_of(xcb_window_t window) {
  const auto reply = ASK(xcb_get_property, false, window, XCB_ATOM_WM_NORMAL_HINTS,
                         XCB_ATOM_WM_SIZE_HINTS, 0, sizeof(SizeHints) / 4);
  if (!reply || reply->value_len != sizeof(SizeHints) / 4) return std::nullopt;
  return *static_cast<const SizeHints*>(REAL(xcb_get_property_value)(reply.get()));
}

xcb_window_t largest_on_show(const auto& candidates) {
  std::pair<std::size_t, xcb_window_t> largest{};
  for (const xcb_window_t window : candidates) {
    const auto attributes = ASK(xcb_get_window_attributes, window);
    if (attributes && attributes->map_state == XCB_MAP_STATE_VIEWABLE)
      largest = std::max(largest, {size_of_window(window).area(), window});
  }
  return largest.second;
}

bool may_take_case_size(xcb_window_t window, xcb_window_t root) {
  const std::optional<SizeHints> hints = size_hints_of(window);
  const Extent wanted{launch().width, launch().height};
  const auto is_within = [](Extent inner, Extent outer) {
    return inner.width <= outer.width && inner.height <= outer.height;
  };
  // A game that fills the screen sets no limits, and yet expects to stay as it is.
  return hints && ((hints->flags & PMinSize) == 0 || is_within(hints->least, wanted)) &&
         ((hints->flags & PMaxSize) == 0 || is_within(wanted, hints->most)) &&
         size_of_window(window) != size_of_window(root);
}

/// `sync` makes sure that the server has heard of the window.
void before_mapping(xcb_window_t window, const void* caller, const auto& sync) {
  if (this_thread.system_depth > 0 || is_system_code(caller)) return;
  const SystemWork ours;
  if (is_wrapped()) sync();
  const auto tree = is_wrapped() ? ASK(xcb_query_tree, window) : nullptr;
  const bool is_top_level = tree && tree->parent == tree->root;
  {
    const std::scoped_lock lock{windows().mutex};
    windows().mapped.insert(window);
    if (!is_top_level) return;
    windows().top_levels.insert(window);
    windows().has_new = true;
    if (may_take_case_size(window, tree->root)) windows().resizable.insert(window);
  }
  if (!launch().is_played_by_hand) {
    constexpr std::uint32_t yes = 1;
    TELL(xcb_change_window_attributes, window, XCB_CW_OVERRIDE_REDIRECT, &yes);
  }
  fit_window(window);
  round_trip(own_connection());
}

/// A window manager takes its time, and the game is not to see that.
void await_mapping(xcb_window_t window, const auto& sync) {
  if (!is_wrapped() || !launch().is_played_by_hand) return;
  const SystemWork ours;
  sync();
  for (int tries = 0; tries < 500; ++tries) {
    const auto attributes = ASK(xcb_get_window_attributes, window);
    if (!attributes || attributes->map_state != XCB_MAP_STATE_UNMAPPED) return;
    usleep(2000);
  }
}

auto map_window(xcb_window_t window, const void* caller, const auto& sync, const auto& really_map) {
  before_mapping(window, caller, sync);
  const auto result = really_map();
  await_mapping(window, sync);
  if (is_game(caller)) sync();
  return result;
}

}  // namespace

bool has_any_window() {
  const std::scoped_lock lock{windows().mutex};
  return !windows().mapped.empty();
}

bool is_game_window(unsigned long drawable) {
  const std::scoped_lock lock{windows().mutex};
  return windows().mapped.contains(drawable);
}

Extent size_of_window(xcb_window_t window) {
  const auto geometry = ASK(xcb_get_geometry, window);
  return geometry ? Extent{geometry->width, geometry->height} : Extent{};
}

xcb_window_t find_main_window() {
  const std::scoped_lock lock{windows().mutex};
  return largest_on_show(windows().top_levels);
}

bool has_new_window() {
  const std::scoped_lock lock{windows().mutex};
  return std::exchange(windows().has_new, false);
}

void fit_window(xcb_window_t window) {
  std::optional<SizeHints> hints = size_hints_of(window);
  if (!hints) return;
  if (const std::scoped_lock lock{windows().mutex}; !windows().resizable.contains(window)) return;
  const Extent wanted{launch().width, launch().height};
  if (launch().is_played_by_hand) {
    // Or a window manager would pick another size, at which the recording would mean something
    // else.
    hints->flags |= PMinSize | PMaxSize;
    hints->least = hints->most = wanted;
    TELL(xcb_change_property, XCB_PROP_MODE_REPLACE, window, XCB_ATOM_WM_NORMAL_HINTS,
         XCB_ATOM_WM_SIZE_HINTS, 32, sizeof(SizeHints) / 4, &*hints);
  }
  if (size_of_window(window) == wanted) return;
  TELL(xcb_configure_window, window, XCB_CONFIG_WINDOW_WIDTH | XCB_CONFIG_WINDOW_HEIGHT, &wanted);
  for (int tries = 0; tries < 250 && size_of_window(window) != wanted; ++tries) usleep(2000);
}

xcb_window_t listener_in(xcb_window_t window, std::uint32_t event_mask) {
  const auto tree = window != 0 ? ASK(xcb_query_tree, window) : nullptr;
  if (!tree) return 0;
  const std::span children{REAL(xcb_query_tree_children)(tree.get()), tree->children_len};
  if (const xcb_window_t inner = listener_in(largest_on_show(children), event_mask)) return inner;
  const auto attributes = ASK(xcb_get_window_attributes, window);
  return attributes && (attributes->all_event_masks & event_mask) != 0 ? window : 0;
}

HOOK(int, XMapWindow, Display* display, Window window) {
  return map_window(
      window, CALLER, [&] { REAL(XSync)(display, False); }, [&] { return real(display, window); });
}

HOOK(int, XMapRaised, Display* display, Window window) {
  return map_window(
      window, CALLER, [&] { REAL(XSync)(display, False); }, [&] { return real(display, window); });
}

#define HOOK_XCB_MAP(name)                                                           \
  HOOK(xcb_void_cookie_t, name, xcb_connection_t* connection, xcb_window_t window) { \
    return map_window(                                                               \
        window, CALLER, [&] { round_trip(connection); },                             \
        [&] { return real(connection, window); });                                   \
  }
HOOK_XCB_MAP(xcb_map_window)
HOOK_XCB_MAP(xcb_map_window_checked)

}  // namespace perfd::wrap
