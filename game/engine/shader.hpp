#pragma once

#include <span>
#include <string>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include "game/engine/gl_object.hpp"
#include "game/engine/rect.hpp"
#include "game/engine/texture.hpp"

namespace engine {

/// A vertex and a fragment shader in GLSL 3.30, linked. The version line is added to both.
class Shader {
 public:
  /// Throws with the driver's log if they do not compile.
  Shader(const std::string& vertex_source, const std::string& fragment_source);

  void use() const;
  /// The shader must be in use.
  void set(const char* uniform, float value) const;
  void set(const char* uniform, glm::vec2 value) const;
  void set(const char* uniform, glm::vec3 value) const;
  /// As a vec4: the corner, then the size.
  void set(const char* uniform, Rect value) const;
  void set(const char* uniform, std::span<const glm::vec4> values) const;
  void set(const char* uniform, const Texture& texture, int unit) const;

 private:
  int location(const char* uniform) const;

  GlObject program_;
};

}  // namespace engine
