// GLX, linked in the ordinary way.
#include "glx_screen.hpp"

std::unique_ptr<square::Screen> square::open_screen(const Options& options) {
  return std::make_unique<GlxScreen>(
      options, Glx{glXChooseVisual, glXCreateContext, glXMakeCurrent, glXSwapBuffers},
      Gl{glBindTexture, glClear, glClearColor, glColor3ub, glDrawArrays, glEnableClientState,
         glTexImage2D, glVertexPointer, glViewport});
}
