#pragma once

#include <array>

#include <GL/gl.h>

#include "screen.hpp"

/// Fills the member that is named after a function of a library, by a `find` that is in scope.
#define FIND(function) function = reinterpret_cast<decltype(function)>(find(#function))

namespace square {

/// The little of OpenGL that draws boxes, one call each.
struct Gl {
  template <typename Find>
  void load(Find find) {
    FIND(glBindTexture);
    FIND(glClear);
    FIND(glClearColor);
    FIND(glColor3ub);
    FIND(glDrawArrays);
    FIND(glEnableClientState);
    FIND(glTexImage2D);
    FIND(glVertexPointer);
    FIND(glViewport);
  }

  void make_texture(int kb) const {
    if (kb == 0) return;
    glBindTexture(GL_TEXTURE_2D, 1);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, texture_width, kb, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 nullptr);
  }

  void draw(std::span<const Box> boxes, Size window) const {
    static constexpr std::array<GLshort, 8> whole_viewport{-1, -1, 1, -1, -1, 1, 1, 1};
    glClearColor(background.red / 255.0F, background.green / 255.0F, background.blue / 255.0F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glEnableClientState(GL_VERTEX_ARRAY);
    glVertexPointer(2, GL_SHORT, 0, whole_viewport.data());
    for (const Box& box : boxes) {
      glViewport(box.x, window.height - box.y - box.height, box.width, box.height);
      glColor3ub(box.colour.red, box.colour.green, box.colour.blue);
      glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }
  }

  decltype(&::glBindTexture) glBindTexture;
  decltype(&::glClear) glClear;
  decltype(&::glClearColor) glClearColor;
  decltype(&::glColor3ub) glColor3ub;
  decltype(&::glDrawArrays) glDrawArrays;
  decltype(&::glEnableClientState) glEnableClientState;
  decltype(&::glTexImage2D) glTexImage2D;
  decltype(&::glVertexPointer) glVertexPointer;
  decltype(&::glViewport) glViewport;
};

}  // namespace square
