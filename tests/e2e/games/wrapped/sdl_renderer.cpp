// SDL's renderer, which loads OpenGL for itself, with vsync.
#include <SDL2/SDL_render.h>

#include "sdl_screen.hpp"

namespace square {
namespace {

class RendererScreen : public SdlScreen {
 public:
  explicit RendererScreen(const Options& options)
      : SdlScreen{options},
        renderer_{
            SDL_CreateRenderer(window_, -1, SDL_RENDERER_ACCELERATED | SDL_RENDERER_PRESENTVSYNC)} {
    require(renderer_ != nullptr, SDL_GetError());
    if (options.texture_kb == 0) return;
    SDL_CreateTexture(renderer_, SDL_PIXELFORMAT_ARGB8888, SDL_TEXTUREACCESS_STATIC, texture_width,
                      options.texture_kb);
  }

  void draw(std::span<const Box> boxes) override {
    use(background);
    SDL_RenderClear(renderer_);
    for (const Box& box : boxes) {
      const SDL_Rect area{box.x, box.y, box.width, box.height};
      use(box.colour);
      SDL_RenderFillRect(renderer_, &area);
    }
  }

  void present() override { SDL_RenderPresent(renderer_); }

 private:
  void use(Colour colour) {
    SDL_SetRenderDrawColor(renderer_, colour.red, colour.green, colour.blue, SDL_ALPHA_OPAQUE);
  }

  SDL_Renderer* renderer_;
};

}  // namespace

std::unique_ptr<Screen> open_screen(const Options& options) {
  return std::make_unique<RendererScreen>(options);
}

}  // namespace square
