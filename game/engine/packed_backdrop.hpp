#pragma once

#include <optional>
#include <span>
#include <vector>

#include "game/engine/backdrop.hpp"

namespace engine {

/// Keeps one byte a texel, and none of the rows that repeat at a layer's top and bottom, all in one
/// texture. In one call, it draws of each layer only the band that is neither clear nor hidden.
class PackedBackdrop final : public Backdrop {
 public:
  /// Throws if the layers' bands, stacked, are taller than a texture can be.
  PackedBackdrop(std::span<const BackdropLayer> layers, const Palette& palette);

  void draw(Device& device, Canvas canvas, Rect view) const override;

 private:
  /// All in the layer's own rows, which go on past its picture in both directions.
  struct Band {
    glm::ivec2 size;
    float parallax;
    /// The rows that are kept, and where the first is in the atlas. The rest are clamped to these.
    int first_row, last_row, atlas_row;
    /// Outside these the layer is clear.
    float visible_from, visible_to;
    /// Outside these it hides whatever is behind it.
    float see_through_from, see_through_to;
  };

  static Band crop(const BackdropLayer& layer, int atlas_row);

  std::vector<Band> bands_;
  std::optional<Texture> atlas_;
  std::optional<Texture> palette_;
  Shader shader_;
};

}  // namespace engine
