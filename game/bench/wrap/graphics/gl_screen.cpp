// Frames under GLX and EGL.
#include <array>
#include <span>

#include "game/bench/wrap/graphics/gl.hpp"
// It needs the one above first.
#include <EGL/egl.h>
#include <GL/glx.h>

#include "game/bench/wrap/caller.hpp"
#include "game/bench/wrap/frames.hpp"
#include "game/bench/wrap/x11/windows.hpp"

namespace perfd::wrap {
namespace {

/// Sets what reading pixels depends on, and puts the game's own values back afterwards.
class PlainReading {
 public:
  PlainReading() {
    // What a context lacks would raise an error, which the game might see.
    const std::string_view version = reinterpret_cast<const char*>(REAL(glGetString)(GL_VERSION));
    const bool is_modern = version[version.find_first_of("0123456789")] >= '3';
    if (is_modern) {
      set(GL_READ_FRAMEBUFFER_BINDING, 0,
          [](GLint name) { REAL(glBindFramebuffer)(GL_READ_FRAMEBUFFER, name); });
      set(GL_PIXEL_PACK_BUFFER_BINDING, 0,
          [](GLint name) { REAL(glBindBuffer)(GL_PIXEL_PACK_BUFFER, name); });
    }
    set_packing(GL_PACK_ALIGNMENT, 4);
    const bool is_embedded = version.starts_with("OpenGL ES");
    if (is_embedded && !is_modern) return;
    for (const GLenum name : {GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS})
      set_packing(name, 0);
    if (is_embedded || gl_integer(GL_DOUBLEBUFFER) != 0)
      set(GL_READ_BUFFER, GL_BACK, [](GLint buffer) { REAL(glReadBuffer)(buffer); });
  }
  ~PlainReading() {
    for (; !undo_.empty(); undo_.pop_back()) undo_.back()();
  }
  PlainReading(const PlainReading&) = delete;
  PlainReading& operator=(const PlainReading&) = delete;

 private:
  void set(GLenum name, GLint value, const std::function<void(GLint)>& setter) {
    const GLint before = gl_integer(name);
    if (before == value) return;
    setter(value);
    undo_.emplace_back([=] { setter(before); });
  }
  void set_packing(GLenum name, GLint value) {
    set(name, value, [name](GLint each) { REAL(glPixelStorei)(name, each); });
  }

  std::vector<std::function<void()>> undo_;
};

/// The current context's back buffer.
class GlScreen : public Screen {
 public:
  bool has_gpu() const override { return true; }
  std::string renderer() override {
    const GLubyte* const name = REAL(glGetString)(GL_RENDERER);
    return name != nullptr ? reinterpret_cast<const char*>(name) : "";
  }
  void finish() override { REAL(glFinish)(); }

  Pixels read_pixels() override {
    Pixels pixels{size()};
    const auto [width, height] = pixels.size;
    if (pixels.size.area() == 0) return {};
    std::vector<std::array<std::uint8_t, 4>> rgba(pixels.size.area());
    const PlainReading plain;
    REAL(glReadPixels)(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, rgba.data());
    pixels.colours.reserve(rgba.size());
    for (std::size_t row = height; row-- > 0;) {
      for (const auto& [red, green, blue, alpha] : std::span{rgba}.subspan(row * width, width))
        pixels.colours.push_back(red << 16U | green << 8U | blue);
    }
    return pixels;
  }
};

class GlxScreen final : public GlScreen {
  Extent size() override {
    const auto query = [](int name) {
      unsigned value = 0;
      if (const GLXDrawable drawable = REAL(glXGetCurrentDrawable)())
        REAL(glXQueryDrawable)(REAL(glXGetCurrentDisplay)(), drawable, name, &value);
      return static_cast<int>(value);
    };
    return {query(GLX_WIDTH), query(GLX_HEIGHT)};
  }
};

class EglScreen final : public GlScreen {
  Extent size() override {
    const auto query = [](EGLint name) {
      EGLint value = 0;
      if (EGLSurface surface = REAL(eglGetCurrentSurface)(EGL_DRAW))
        REAL(eglQuerySurface)(REAL(eglGetCurrentDisplay)(), surface, name, &value);
      return value;
    };
    return {query(EGL_WIDTH), query(EGL_HEIGHT)};
  }
};

void end_gl_frame(Screen& screen, const auto& swap) {
  end_frame(screen, [&] {
    swap();
    // A driver may only queue the swap, and the next frame would then pay for it.
    if (is_wrapped()) screen.finish();
  });
}

EGLBoolean end_egl_frame(const auto& swap) {
  static auto& screen = *new EglScreen;
  EGLBoolean result = EGL_FALSE;
  end_gl_frame(screen, [&] { result = swap(); });
  return result;
}

}  // namespace

HOOK(void, glXSwapBuffers, Display* display, GLXDrawable drawable) {
  // GLFW swaps once as it makes its window, long before the game has loaded.
  static constinit std::atomic<bool> has_swapped = false;
  if (!has_swapped.exchange(true) && !has_any_window()) return real(display, drawable);
  static auto& screen = *new GlxScreen;
  end_gl_frame(screen, [&] { real(display, drawable); });
}

HOOK(EGLBoolean, eglSwapBuffers, EGLDisplay display, EGLSurface surface) {
  return end_egl_frame([&] { return real(display, surface); });
}

// Nothing need export these two, and showing the whole frame is as good.
HOOK(EGLBoolean, eglSwapBuffersWithDamageKHR, EGLDisplay display, EGLSurface surface, Word, Word) {
  return end_egl_frame([&] { return REAL(eglSwapBuffers)(display, surface); });
}

HOOK(EGLBoolean, eglSwapBuffersWithDamageEXT, EGLDisplay display, EGLSurface surface, Word, Word) {
  return end_egl_frame([&] { return REAL(eglSwapBuffers)(display, surface); });
}

// Not every driver lets a variable overrule the game's wish for vsync.
HOOK(EGLBoolean, eglSwapInterval, EGLDisplay display, EGLint frames) {
  return real(display, is_wrapped() ? 0 : frames);
}

HOOK(void, glXSwapIntervalEXT, Display* display, GLXDrawable drawable, int frames) {
  real(display, drawable, is_wrapped() ? 0 : frames);
}

HOOK(int, glXSwapIntervalSGI, int frames) {
  return is_wrapped() ? 0 : real(frames);
}

#define HOOK_GET_PROC_ADDRESS(getter)            \
  HOOK(void*, getter, const char* name) {        \
    return substitute(name, real(name), CALLER); \
  }
HOOK_GET_PROC_ADDRESS(glXGetProcAddress)
HOOK_GET_PROC_ADDRESS(glXGetProcAddressARB)
HOOK_GET_PROC_ADDRESS(eglGetProcAddress)

}  // namespace perfd::wrap
