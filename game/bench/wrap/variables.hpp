#pragma once

namespace perfd::wrap {

/// A library that loads OpenGL by hand may keep a pointer that is named like the function. If we
/// have a hook of that name, the dynamic linker has bound the pointer's name to our code, and the
/// game would crash as it stored there. This binds such names as they would be without us.
void give_back_variables();

}  // namespace perfd::wrap
