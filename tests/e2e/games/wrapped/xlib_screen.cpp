#include "xlib_screen.hpp"

#include <X11/Xutil.h>
#include <X11/keysym.h>

namespace square {
namespace {

Key key_of(XKeyEvent& event) {
  switch (XLookupKeysym(&event, 0)) {
    case XK_Left:
      return Key::left;
    case XK_Right:
      return Key::right;
    case XK_Up:
      return Key::up;
    case XK_Down:
      return Key::down;
    case XK_Escape:
      return Key::escape;
    default:
      return Key::other;
  }
}

}  // namespace

XlibScreen::XlibScreen() : display_{XOpenDisplay(nullptr)} {
  require(display_ != nullptr, "no display");
}

void XlibScreen::open_window(const Options& options, VisualID visual_id) {
  XVisualInfo wanted{.visualid = visual_id};
  int found = 0;
  XVisualInfo* visual = XGetVisualInfo(display_, VisualIDMask, &wanted, &found);
  require(found > 0, "no visual");
  const Window root = DefaultRootWindow(display_);
  XSetWindowAttributes attributes{
      .event_mask = KeyPressMask | KeyReleaseMask | ButtonPressMask | ButtonReleaseMask |
                    PointerMotionMask | StructureNotifyMask,
      .colormap = XCreateColormap(display_, root, visual->visual, AllocNone)};
  size_ = options.size;
  window_ =
      XCreateWindow(display_, root, 0, 0, size_.width, size_.height, 0, visual->depth, InputOutput,
                    visual->visual, CWEventMask | CWColormap | CWBorderPixel, &attributes);
  XFree(visual);

  XSizeHints hints{.flags = PMinSize, .min_width = 16, .min_height = 16};
  if (!options.resizable) {
    hints.flags |= PMaxSize;
    hints.min_width = hints.max_width = size_.width;
    hints.min_height = hints.max_height = size_.height;
  }
  XSetWMNormalHints(display_, window_, &hints);
  XStoreName(display_, window_, "Square");
  delete_window_ = XInternAtom(display_, "WM_DELETE_WINDOW", False);
  XSetWMProtocols(display_, window_, &delete_window_, 1);
  XMapWindow(display_, window_);
  XSync(display_, False);
}

std::optional<Event> XlibScreen::poll_event() {
  if (XPending(display_) == 0) return std::nullopt;
  return wait_for_event();
}

Event XlibScreen::wait_for_event() {
  XEvent event;
  XNextEvent(display_, &event);
  switch (event.type) {
    case KeyPress:
      return {Event::key_down, key_of(event.xkey)};
    case KeyRelease:
      return {Event::key_up, key_of(event.xkey)};
    case ButtonPress:
      return {Event::click};
    case MotionNotify:
      return {.kind = Event::move, .x = event.xmotion.x, .y = event.xmotion.y};
    case ClientMessage:
      return {static_cast<Atom>(event.xclient.data.l[0]) == delete_window_ ? Event::close
                                                                           : Event::other};
    case ConfigureNotify:
      size_ = {event.xconfigure.width, event.xconfigure.height};
      return {};
    default:
      return {};
  }
}

}  // namespace square
