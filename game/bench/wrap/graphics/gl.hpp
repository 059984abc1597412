#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>

#include "game/bench/wrap/hook.hpp"

namespace perfd::wrap {

inline GLint gl_integer(GLenum name) {
  GLint value = 0;
  REAL(glGetIntegerv)(name, &value);
  return value;
}

}  // namespace perfd::wrap
