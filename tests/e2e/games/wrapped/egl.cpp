// EGL, in a window of X.
#include <EGL/egl.h>

#include "gl.hpp"
#include "xlib_screen.hpp"

namespace square {
namespace {

class EglScreen : public XlibScreen {
 public:
  explicit EglScreen(const Options& options) : egl_{eglGetDisplay(display_)} {
    require(eglInitialize(egl_, nullptr, nullptr) && eglBindAPI(EGL_OPENGL_API), "no EGL");
    constexpr std::array wanted{EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_BUFFER_SIZE, 24, EGL_NONE};
    EGLConfig config = nullptr;
    EGLint found = 0, visual_id = 0;
    require(eglChooseConfig(egl_, wanted.data(), &config, 1, &found) && found > 0, "no config");
    eglGetConfigAttrib(egl_, config, EGL_NATIVE_VISUAL_ID, &visual_id);
    open_window(options, visual_id);
    surface_ = eglCreateWindowSurface(egl_, config, window_, nullptr);
    EGLContext context = eglCreateContext(egl_, config, EGL_NO_CONTEXT, nullptr);
    require(eglMakeCurrent(egl_, surface_, surface_, context), "no context");
    gl_.load(eglGetProcAddress);
    gl_.make_texture(options.texture_kb);
  }

  void draw(std::span<const Box> boxes) override { gl_.draw(boxes, size()); }
  void present() override { eglSwapBuffers(egl_, surface_); }

 private:
  EGLDisplay egl_;
  EGLSurface surface_ = nullptr;
  Gl gl_{};
};

}  // namespace

std::unique_ptr<Screen> open_screen(const Options& options) {
  return std::make_unique<EglScreen>(options);
}

}  // namespace square
