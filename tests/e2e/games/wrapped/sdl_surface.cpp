// SDL's window surface, in software.
#include <SDL2/SDL_hints.h>

#include "sdl_screen.hpp"

namespace square {
namespace {

class SurfaceScreen : public SdlScreen {
 public:
  using SdlScreen::SdlScreen;

  void draw(std::span<const Box> boxes) override {
    SDL_Surface* surface = SDL_GetWindowSurface(window_);
    require(surface != nullptr, "no surface");
    const auto fill = [&](const SDL_Rect* area, Colour colour) {
      SDL_FillRect(surface, area,
                   SDL_MapRGB(surface->format, colour.red, colour.green, colour.blue));
    };
    fill(nullptr, background);
    for (const Box& box : boxes) {
      const SDL_Rect area{box.x, box.y, box.width, box.height};
      fill(&area, box.colour);
    }
  }

  void present() override { SDL_UpdateWindowSurface(window_); }
};

}  // namespace

std::unique_ptr<Screen> open_screen(const Options& options) {
  // Or SDL may show the surface through OpenGL.
  SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
  return std::make_unique<SurfaceScreen>(options);
}

}  // namespace square
