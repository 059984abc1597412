#include "game/engine/device.hpp"

#include <glad/gl.h>

namespace engine {

GlObject make_vertex_array() {
  return GlObject::generate(glGenVertexArrays, [](GLuint name) { glDeleteVertexArrays(1, &name); });
}

Device::Device()
    : fragment_query_{GlObject::generate(glGenQueries,
                                         [](GLuint name) { glDeleteQueries(1, &name); })},
      empty_vertex_array_{make_vertex_array()} {
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

std::string Device::renderer_name() {
  const auto text = [](GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); };
  return std::string{text(GL_RENDERER)} + ", OpenGL " + text(GL_VERSION);
}

void Device::wait_until_idle() {
  glFinish();
}

void Device::begin_frame() {
  draw_calls_ = 0;
  glBeginQuery(GL_SAMPLES_PASSED, fragment_query_.name());
}

void Device::end_frame() {
  glEndQuery(GL_SAMPLES_PASSED);
}

void Device::draw_quads(int count, const GlObject* vertex_array) {
  glBindVertexArray((vertex_array != nullptr ? *vertex_array : empty_vertex_array_).name());
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, count);
  ++draw_calls_;
}

std::uint64_t Device::fragments() const {
  GLuint64 count = 0;
  glGetQueryObjectui64v(fragment_query_.name(), GL_QUERY_RESULT, &count);
  return count;
}

}  // namespace engine
