#pragma once

#include <X11/Xlib.h>

#include "screen.hpp"

namespace square {

/// The window and its events, for GLX and EGL to draw in.
class XlibScreen : public Screen {
 public:
  XlibScreen();

  Size size() const override { return size_; }
  std::optional<Event> poll_event() override;
  Event wait_for_event() override;

 protected:
  void open_window(const Options& options, VisualID visual_id);

  Display* display_;
  Window window_ = 0;

 private:
  Size size_;
  Atom delete_window_ = 0;
};

}  // namespace square
