#pragma once

#include <string>

#include "game/engine/noise.hpp"

namespace engine::reference {

/// The plain twin of BakedNoise: twelve hashes for each value, in every pixel of every frame.
class AnalyticNoise final : public Noise {
 public:
  std::string glsl() const override {
    return "const uint broad_cells = " + std::to_string(NoiseTile::broad_cells) +
           "u, fine_cells = " + std::to_string(NoiseTile::fine_cells) + "u;" + R"glsl(
      float lattice_value(uvec2 at, uint cells) {
        uint hash = at.x % cells * 0x9E3779B1u + at.y % cells * 0x85EBCA77u + cells;
        hash = (hash ^ hash >> 15u) * 0x2C1B3C6Du;
        hash = (hash ^ hash >> 12u) * 0x297A2D39u;
        return float(hash >> 16u) / 65535.0;
      }
      float octave(vec2 place, uint cells) {
        vec2 scaled = fract(place) * float(cells);
        uvec2 at = uvec2(scaled);
        vec2 fade = smoothstep(0.0, 1.0, fract(scaled));
        vec2 left = vec2(lattice_value(at, cells), lattice_value(at + uvec2(0, 1), cells));
        vec2 right = vec2(lattice_value(at + uvec2(1, 0), cells), lattice_value(at + 1u, cells));
        vec2 across = mix(left, right, fade.x);
        return mix(across.x, across.y, fade.y);
      }
      float octaves(vec2 place, uint cells) {
        return (4.0 * octave(place, cells) + 2.0 * octave(place, 2u * cells) +
                octave(place, 4u * cells)) / 7.0;
      }
      vec2 noise(vec2 place) {
        return vec2(octaves(place, broad_cells), octaves(place, fine_cells));
      }
    )glsl";
  }
  void bind(const Shader&) const override {}
};

}  // namespace engine::reference
