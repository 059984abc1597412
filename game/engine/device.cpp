#include "game/engine/device.hpp"

#include <glad/gl.h>

namespace engine {

GlObject make_vertex_array() {
  return GlObject::generate(glGenVertexArrays, [](GLuint name) { glDeleteVertexArrays(1, &name); });
}

Device::Device()
    : fragment_query_{GlObject::generate(glGenQueries,
                                         [](GLuint name) { glDeleteQueries(1, &name); })},
      empty_vertex_array_{make_vertex_array()} {}

std::string Device::renderer_name() {
  const auto text = [](GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); };
  return std::string{text(GL_RENDERER)} + ", OpenGL " + text(GL_VERSION);
}

void Device::wait_until_idle() {
  glFinish();
}

void Device::begin_counting() {
  glBeginQuery(GL_SAMPLES_PASSED, fragment_query_.name());
}

void Device::end_counting() {
  glEndQuery(GL_SAMPLES_PASSED);
}

void Device::draw_quads(int count, Blend blend, const GlObject* vertex_array) {
  (blend == Blend::replace ? glDisable : glEnable)(GL_BLEND);
  glBlendFunc(GL_ONE,
              blend == Blend::over_by_coverage ? GL_ONE_MINUS_SRC1_ALPHA : GL_ONE_MINUS_SRC_ALPHA);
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
