#pragma once

#include <cstdint>
#include <string>

#include "game/engine/gl_object.hpp"

namespace engine {

enum class Blend {
  replace,
  over,
  /// As `over`, but the shader's second output says how much it hides, which frees its alpha.
  over_by_coverage,
};

/// The current OpenGL context, as far as a frame's cost goes. Every draw call passes through it.
class Device {
 public:
  /// A Window or a HeadlessContext must exist, and outlive the device.
  Device();

  static std::string renderer_name();
  static void wait_until_idle();

  void begin_frame() { draw_calls_ = 0; }
  /// Only a benchmark counts fragments: those drawn between these two calls.
  void begin_counting();
  static void end_counting();

  /// Draws four-vertex strips with the shader and textures in use. Given no `vertex_array`, the
  /// vertex shader has only gl_VertexID to go by.
  void draw_quads(int count, Blend blend, const GlObject* vertex_array = nullptr);

  /// Since `begin_frame`.
  int draw_calls() const { return draw_calls_; }
  /// An exact count, for which this waits.
  std::uint64_t fragments() const;

 private:
  GlObject fragment_query_;
  GlObject empty_vertex_array_;
  int draw_calls_ = 0;
};

GlObject make_vertex_array();

}  // namespace engine
