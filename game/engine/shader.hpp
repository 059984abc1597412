#pragma once

#include <glm/vec2.hpp>

#include "game/engine/gl_object.hpp"

namespace engine {

/// A vertex and a fragment shader in GLSL 3.30, linked. The version line is added to both.
class Shader {
 public:
  /// Throws with the driver's log if they do not compile.
  Shader(const char* vertex_source, const char* fragment_source);

  void use() const;
  /// The shader must be in use.
  void set(const char* uniform, float value) const;
  void set(const char* uniform, glm::vec2 value) const;

 private:
  GlObject program_;
};

}  // namespace engine
