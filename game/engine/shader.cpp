#include "game/engine/shader.hpp"

#include <array>
#include <stdexcept>
#include <string>

#include <glad/gl.h>

namespace engine {
namespace {

/// Shaders and programs report failure in the same way, through twin functions.
void require(const GlObject& object, GLenum status, PFNGLGETSHADERIVPROC get_status,
             PFNGLGETSHADERINFOLOGPROC get_log) {
  GLint succeeded = GL_FALSE;
  get_status(object.name(), status, &succeeded);
  if (succeeded == GL_TRUE) return;
  std::array<char, 2048> log{};
  get_log(object.name(), log.size(), nullptr, log.data());
  throw std::runtime_error{std::string{"a shader does not compile: "} + log.data()};
}

void attach(const GlObject& program, GLenum stage, const std::string& source) {
  const GlObject shader{glCreateShader(stage), glDeleteShader};
  const std::array parts{"#version 330 core\n", source.c_str()};
  glShaderSource(shader.name(), parts.size(), parts.data(), nullptr);
  glCompileShader(shader.name());
  require(shader, GL_COMPILE_STATUS, glGetShaderiv, glGetShaderInfoLog);
  glAttachShader(program.name(), shader.name());
}

}  // namespace

Shader::Shader(const std::string& vertex_source, const std::string& fragment_source)
    : program_{glCreateProgram(), glDeleteProgram} {
  attach(program_, GL_VERTEX_SHADER, vertex_source);
  attach(program_, GL_FRAGMENT_SHADER, fragment_source);
  glLinkProgram(program_.name());
  require(program_, GL_LINK_STATUS, glGetProgramiv, glGetProgramInfoLog);
}

void Shader::use() const {
  glUseProgram(program_.name());
}

void Shader::set(const char* uniform, float value) const {
  glUniform1f(location(uniform), value);
}

void Shader::set(const char* uniform, glm::vec2 value) const {
  glUniform2f(location(uniform), value.x, value.y);
}

void Shader::set(const char* uniform, glm::vec3 value) const {
  glUniform3f(location(uniform), value.x, value.y, value.z);
}

void Shader::set(const char* uniform, Rect value) const {
  glUniform4f(location(uniform), value.corner.x, value.corner.y, value.size.x, value.size.y);
}

void Shader::set(const char* uniform, std::span<const glm::vec4> values) const {
  glUniform4fv(location(uniform), static_cast<GLsizei>(values.size()),
               reinterpret_cast<const float*>(values.data()));
}

void Shader::set(const char* uniform, const Texture& texture, int unit) const {
  texture.bind(unit);
  glUniform1i(location(uniform), unit);
}

int Shader::location(const char* uniform) const {
  return glGetUniformLocation(program_.name(), uniform);
}

}  // namespace engine
