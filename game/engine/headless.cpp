#include "game/engine/headless.hpp"

#include <array>
#include <span>
#include <stdexcept>
#include <string_view>
#include <vector>

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <glad/gl.h>

namespace engine {
namespace {

std::vector<EGLDisplay> displays_best_first() {
  const auto query_devices =
      reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  const auto query_text = reinterpret_cast<PFNEGLQUERYDEVICESTRINGEXTPROC>(
      eglGetProcAddress("eglQueryDeviceStringEXT"));
  std::array<EGLDeviceEXT, 16> devices{};
  EGLint count = 0;
  if (query_devices != nullptr) query_devices(devices.size(), devices.data(), &count);

  std::vector<EGLDisplay> displays;
  for (EGLDeviceEXT device : std::span{devices}.first(count)) {
    const char* extensions = query_text(device, EGL_EXTENSIONS);
    const std::string_view offered = extensions != nullptr ? extensions : "";
    if (offered.find("EGL_MESA_device_software") != std::string_view::npos) continue;
    displays.push_back(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr));
  }
  displays.push_back(
      eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr));
  return displays;
}

bool make_context_current(EGLDisplay display) {
  if (!eglInitialize(display, nullptr, nullptr) || !eglBindAPI(EGL_OPENGL_API)) return false;
  // clang-format off
  constexpr std::array attributes{
      EGL_CONTEXT_MAJOR_VERSION, 3,
      EGL_CONTEXT_MINOR_VERSION, 3,
      EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
      EGL_NONE};
  // clang-format on
  EGLContext context =
      eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
  return context != EGL_NO_CONTEXT &&
         eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

}  // namespace

HeadlessContext::HeadlessContext() {
  for (EGLDisplay display : displays_best_first()) {
    display_.reset(display);
    if (make_context_current(display) && gladLoadGL(eglGetProcAddress) != 0) return;
  }
  throw std::runtime_error{
      "EGL offers no OpenGL 3.3 context; without a GPU, install Mesa's software renderer "
      "(on Debian, libegl-mesa0 and libgl1-mesa-dri)"};
}

void HeadlessContext::Terminate::operator()(void* display) const {
  eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglTerminate(display);
}

}  // namespace engine
