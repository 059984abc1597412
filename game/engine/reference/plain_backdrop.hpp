#pragma once

#include <deque>
#include <span>
#include <vector>

#include "game/engine/backdrop.hpp"
#include "game/engine/screen_pass.hpp"

namespace engine::reference {

/// The plain twin of PackedBackdrop: each layer is a whole RGBA texture, drawn over every pixel.
class PlainBackdrop final : public Backdrop {
 public:
  PlainBackdrop(std::span<const BackdropLayer> layers, const Palette& palette);

  void draw(Device& device, Canvas canvas, Rect view) const override;

 private:
  std::deque<Texture> textures_;
  std::vector<float> parallaxes_;
  ScreenPass pass_;
};

}  // namespace engine::reference
