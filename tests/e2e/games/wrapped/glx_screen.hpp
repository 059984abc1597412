#pragma once

#include <GL/glx.h>

#include "gl.hpp"
#include "xlib_screen.hpp"

namespace square {

struct Glx {
  template <typename Find>
  void load(Find find) {
    FIND(glXChooseVisual);
    FIND(glXCreateContext);
    FIND(glXMakeCurrent);
    FIND(glXSwapBuffers);
  }

  decltype(&::glXChooseVisual) glXChooseVisual;
  decltype(&::glXCreateContext) glXCreateContext;
  decltype(&::glXMakeCurrent) glXMakeCurrent;
  decltype(&::glXSwapBuffers) glXSwapBuffers;
};

class GlxScreen : public XlibScreen {
 public:
  GlxScreen(const Options& options, const Glx& glx, const Gl& gl) : glx_{glx}, gl_{gl} {
    std::array attributes{GLX_RGBA, GLX_DOUBLEBUFFER, GLX_RED_SIZE, 8, 0};
    XVisualInfo* visual = glx.glXChooseVisual(display_, DefaultScreen(display_), attributes.data());
    require(visual != nullptr, "no GLX");
    open_window(options, visual->visualid);
    glx.glXMakeCurrent(display_, window_, glx.glXCreateContext(display_, visual, nullptr, True));
    gl.make_texture(options.texture_kb);
  }

  void draw(std::span<const Box> boxes) override { gl_.draw(boxes, size()); }
  void present() override { glx_.glXSwapBuffers(display_, window_); }

 private:
  Glx glx_;
  Gl gl_;
};

}  // namespace square
