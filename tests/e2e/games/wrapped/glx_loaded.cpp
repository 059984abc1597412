// GLX, looked up as the game starts, as engines do.
#include <dlfcn.h>

#include "glx_screen.hpp"

std::unique_ptr<square::Screen> square::open_screen(const Options& options) {
  void* library = dlopen("libGL.so.1", RTLD_NOW | RTLD_LOCAL);
  require(library != nullptr, "no libGL");
  const auto get_address =
      reinterpret_cast<decltype(&glXGetProcAddressARB)>(dlsym(library, "glXGetProcAddressARB"));
  Gl gl{};
  gl.load([&](const char* name) { return get_address(reinterpret_cast<const GLubyte*>(name)); });

  Glx glx{};
  glx.load([&](const char* name) { return dlsym(library, name); });
  return std::make_unique<GlxScreen>(options, glx, gl);
}
