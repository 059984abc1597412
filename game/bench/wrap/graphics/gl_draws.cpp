// Counts OpenGL's draw calls. One call is one, however many instances or lists it draws.
#include "game/bench/wrap/caller.hpp"
#include "game/bench/wrap/hook.hpp"
#include "game/bench/wrap/meter.hpp"

namespace perfd::wrap {

// None has more than seven arguments, or one that is a float. A driver compiles shaders in these
// calls, and allocates as it does.
#define HOOK_DRAW(name)                                                      \
  HOOK(void, name, Word a, Word b, Word c, Word d, Word e, Word f, Word g) { \
    note_drawing();                                                          \
    this_thread.draw_calls.add(1);                                           \
    const SystemWork drawing;                                                \
    real(a, b, c, d, e, f, g);                                               \
  }

HOOK_DRAW(glBegin)
HOOK_DRAW(glCallList)
HOOK_DRAW(glCallLists)
HOOK_DRAW(glDrawPixels)
HOOK_DRAW(glDrawArrays)
HOOK_DRAW(glDrawArraysEXT)
HOOK_DRAW(glDrawArraysIndirect)
HOOK_DRAW(glDrawArraysInstanced)
HOOK_DRAW(glDrawArraysInstancedARB)
HOOK_DRAW(glDrawArraysInstancedBaseInstance)
HOOK_DRAW(glDrawElements)
HOOK_DRAW(glDrawElementsBaseVertex)
HOOK_DRAW(glDrawElementsIndirect)
HOOK_DRAW(glDrawElementsInstanced)
HOOK_DRAW(glDrawElementsInstancedARB)
HOOK_DRAW(glDrawElementsInstancedBaseInstance)
HOOK_DRAW(glDrawElementsInstancedBaseVertex)
HOOK_DRAW(glDrawElementsInstancedBaseVertexBaseInstance)
HOOK_DRAW(glDrawRangeElements)
HOOK_DRAW(glDrawRangeElementsEXT)
HOOK_DRAW(glDrawRangeElementsBaseVertex)
HOOK_DRAW(glDrawTransformFeedback)
HOOK_DRAW(glMultiDrawArrays)
HOOK_DRAW(glMultiDrawArraysIndirect)
HOOK_DRAW(glMultiDrawElements)
HOOK_DRAW(glMultiDrawElementsBaseVertex)
HOOK_DRAW(glMultiDrawElementsIndirect)

// It compiles in these too, and its `new` would pass for the game's.
#define HOOK_DRIVER_WORK(name)  \
  HOOK(void, name, Word a) {    \
    const SystemWork compiling; \
    real(a);                    \
  }
HOOK_DRIVER_WORK(glCompileShader)
HOOK_DRIVER_WORK(glLinkProgram)
HOOK_DRIVER_WORK(glUseProgram)
HOOK_DRIVER_WORK(glDeleteProgram)
HOOK_DRIVER_WORK(glClear)
HOOK_DRIVER_WORK(glEnd)
HOOK_DRIVER_WORK(glFlush)
HOOK_DRIVER_WORK(glFinish)

}  // namespace perfd::wrap
