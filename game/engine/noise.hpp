#pragma once

#include <cstdint>
#include <future>
#include <optional>
#include <string>
#include <vector>

#include "game/engine/assets.hpp"
#include "game/engine/shader.hpp"

namespace engine {

/// Three octaves of value noise at two scales, each repeating at every whole coordinate. One scale
/// would not do: a fine noise, magnified into clouds, shows the facets of the texture filter.
struct NoiseTile {
  static constexpr int side = 512;
  /// Lattice cells across the tile, in the first octave.
  static constexpr int broad_cells = 6;
  static constexpr int fine_cells = 24;

  /// Two bytes a texel: broad, then fine.
  std::vector<std::uint8_t> texels;

  /// It needs no OpenGL, so any thread may call it.
  static NoiseTile bake();
};

/// Gives a shader `vec2 noise(vec2 place)`: broad and fine, each from 0 to 1.
class Noise {
 public:
  virtual ~Noise() = default;

  virtual std::string glsl() const = 0;
  /// The shader must be in use. This may take texture unit 0.
  virtual void bind(const Shader& shader) const = 0;
};

/// One texture fetch.
class BakedNoise final : public Noise {
 public:
  /// Waits for the tile. If that failed, the noise is flat grey and `assets` gets a warning.
  BakedNoise(std::future<NoiseTile> baking, Assets& assets);

  std::string glsl() const override;
  void bind(const Shader& shader) const override { shader.set("noise_tile", *tile_, 0); }

 private:
  std::optional<Texture> tile_;
};

}  // namespace engine
